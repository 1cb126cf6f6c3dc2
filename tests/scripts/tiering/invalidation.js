// Prototypes and globals change while code that relies on them is on the stack.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function during(makeChange, read) {
  const run = new Function("read", "change", "at", `
    let seen = "";
    for (let i = 0; i < 3; i++) {
      seen += read() + ",";
      change(i === at);
    }
    return seen + read(); // ${read}`);
  const change = new Proxy((isDue) => isDue && makeChange(), {});
  console.log(hot(run, read, change, -1)(read, change, 1));
}

class Base { method() { return "base"; } }
class Derived extends Base {}
const instance = new Derived();
during(() => (Base.prototype.method = () => "patched"), () => instance.method());
during(() => (Derived.prototype.method = () => "shadowed"), () => instance.method());
during(() => (Object.prototype.missing = "found"), () => instance.missing);
during(() => delete Object.prototype.missing, () => "missing" in instance);
during(() => Object.setPrototypeOf(Derived.prototype, null), () => instance instanceof Base);
// expect: base,base,patched,patched
// expect: patched,patched,shadowed,shadowed
// expect: undefined,undefined,found,found
// expect: true,true,false,false
// expect: true,true,false,false

var variable = 1;
let lexical = 1;
globalThis.property = 1;
function declared() { return 1; }
during(() => (variable = 2), () => variable);
during(() => (lexical = "two"), () => lexical);
during(() => (declared = () => 2), () => declared());
during(() => Object.defineProperty(globalThis, "property", { get: () => 2 }), () => property);
during(() => delete globalThis.property, () => typeof property);
during(() => (globalThis.late = 1), () => typeof late);
// expect: 1,1,2,2
// expect: 1,1,two,two
// expect: 1,1,2,2
// expect: 1,1,2,2
// expect: number,number,undefined,undefined
// expect: undefined,undefined,number,number

function Plain() { this.x = 1; }
during(() => (Plain.prototype = { tag: "new" }), () => new Plain().tag);
during(() => Object.defineProperty(Plain.prototype, "x", { get: () => "accessor", set() {} }), () => new Plain().x);
// expect: undefined,undefined,new,new
// expect: 1,1,accessor,accessor

globalThis.counter = 0;
during(() => Object.defineProperty(globalThis, "counter", { value: 0, writable: false }), () => (counter++, counter > 0));
// expect: true,true,false,false
