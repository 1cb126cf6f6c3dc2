// Inlined getters and setters run once, also when an exit happens inside them or they are replaced.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

let calls = 0;
class Box {
  constructor(value) { this.stored = value; }
  get value() { calls++; return this.stored + 1; }
  set value(value) { calls++; this.stored = value * 2; return "ignored"; }
}
const update = (box, value) => `${(box.value = value)} ${box.value}`;
hot(update, new Box(1), 2);
calls = 0;
console.log(update(new Box(1), 2 ** 30), update(new Box(1), 0.25), calls);
// expect: 1073741824 2147483649 0.25 1.5 4
Object.defineProperty(Box.prototype, "value", { get: () => "new getter" });
console.log(update(new Box(1), 1));
Object.defineProperty(Box.prototype, "value", { set: undefined });
console.log(update(new Box(1), 1), calls);
// expect: 1 new getter
// expect: 1 new getter 5

const own = (n) => ({ get value() { return n; } });
const target = own(1), read = hot((o) => o.value, target);
const twice = hot((o, action) => o.value + (action(), o.value), target, () => {});
console.log(read(own(2)), twice(target, () => Object.defineProperty(target, "value", { get: () => 10 })));
console.log(read(Object.defineProperty(own(1), "value", { get: undefined })));
// expect: 2 11
// expect: undefined

Object.defineProperty(String.prototype, "kind", { get() { return typeof this; } });
Object.defineProperty(String.prototype, "strictKind", { get() { "use strict"; return typeof this; } });
console.log(hot((s) => `${s.kind} ${s.strictKind}`, "a")("b"));
// expect: object string
