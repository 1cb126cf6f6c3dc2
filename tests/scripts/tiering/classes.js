// Inlined constructors, `super` and private names, with exits in the middle of them.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function attempt(f, ...args) {
  try {
    return f(...args);
  } catch (error) {
    return error.name ?? error;
  }
}

function Returns(value, result) {
  this.value = value + 1;
  return result;
}
const make = hot((value, result) => new Returns(value, result), 1, undefined);
console.log(make(0.5, 3).value, make("s", null).value, make(1, { value: "other" }).value);
// expect: 1.5 s1 other

class Base {
  #secret;
  constructor(value) {
    this.#secret = value * 2;
    this.maker = new.target.name;
  }
  #hidden() { return this.#secret; }
  reveal() { return this.#hidden(); }
  get doubled() { return this.extra * 2; }
  static holds(object) { return #secret in object; }
}
class Derived extends Base {
  extra = 4;
  constructor(value, mode) {
    if (mode === "early") this.extra;
    if (mode !== "never") super(value + 1);
    if (mode === "twice") super(0);
    if (mode === "primitive") return 1;
  }
  reveal() { return super.reveal() + super.doubled; }
}
const reveal = hot((value, mode) => new Derived(value, mode).reveal(), 1, "");
console.log(reveal(2 ** 30, ""), reveal(0.25, ""), ...["early", "never", "twice", "primitive"].map((mode) => attempt(reveal, 1, mode)));
// expect: 2147483658 10.5 ReferenceError ReferenceError ReferenceError TypeError

const borrow = hot((object) => Base.prototype.reveal.call(object), new Base(1)), holds = hot(Base.holds, new Base(1));
console.log(attempt(borrow, Object.create(new Base(1))), attempt(borrow, new Proxy(new Base(1), {})), holds({}), attempt(holds, 1));
// expect: TypeError TypeError false TypeError

const construct = hot((Class) => new Class(1, "").maker, Derived);
console.log(construct(class Third extends Derived {}), construct(Base.bind(null)), attempt(construct, () => {}));
console.log(attempt(hot((f) => f(1), Math.abs), Base));
// expect: Third Base TypeError
// expect: TypeError

class Stamp extends function (object) { return object; } {
  #mark = 1;
}
const stamp = (object) => typeof new Stamp(object), stamped = {};
for (let i = 0; i < 2000; i++) stamp({});
console.log(stamp(stamped), attempt(stamp, stamped));
// expect: object TypeError

Object.setPrototypeOf(Derived, function () { this.maker = "swapped"; });
Object.setPrototypeOf(Derived.prototype, { reveal: () => 100, doubled: 1 });
console.log(construct(Derived), reveal(1, ""));
// expect: swapped 101
