var step = 1;
function advance(n) {
  return n + step;
}
let total = 0;
for (let i = 0; i < 6000; i++) {
  total = advance(total);
  if (i === 4000) globalThis.step = 0.25;
}
console.log(total); // expect: 4500.75

globalThis.temporary = 1;
const probe = () => (typeof temporary === "undefined" ? "gone" : temporary);
for (let i = 0; i < 3000; i++) probe();
delete globalThis.temporary;
console.log(probe()); // expect: gone

function shadowed(code) {
  if (code) eval(code);
  return step;
}
for (let i = 0; i < 3000; i++) shadowed();
console.log(shadowed("var step = 'local'"), shadowed()); // expect: local 0.25

function within(object) {
  const value = "outer";
  with (object) return value;
}
for (let i = 0; i < 3000; i++) within({});
console.log(within({}), within({ value: "inner" }), within({ value: 1, [Symbol.unscopables]: { value: true } }));
// expect: outer inner outer

function hoisted() {
  const before = typeof inner;
  {
    function inner() {}
  }
  return [before, typeof inner];
}
console.log(hoisted()); // expect: [ 'undefined', 'function' ]
