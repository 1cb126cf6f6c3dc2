// The fast paths notice each change to what they skip.
const run = () => "a-a".replace(/a/g, "b") + " " + "a-a".split(/-/).length + " " + /a/.test("a");
console.log(run());

const exec = RegExp.prototype.exec;
RegExp.prototype.exec = () => null;
console.log(run());
RegExp.prototype.exec = exec;
console.log(run());

const global = Object.getOwnPropertyDescriptor(RegExp.prototype, "global");
Object.defineProperty(RegExp.prototype, "global", { get: () => false });
console.log(run());
Object.defineProperty(RegExp.prototype, "global", global);

const changed = /a/g;
const replacement = { toString: () => ((changed.exec = () => null), "b") };
console.log("a-a".replace(changed, replacement));

try {
  "a".replace(Object.freeze(/a/g), "b");
} catch (error) {
  console.log(error.name);
}

// expect: b-b 2 true
// expect: a-a 1 false
// expect: b-b 2 true
// expect: b-a 2 true
// expect: a-a
// expect: TypeError
