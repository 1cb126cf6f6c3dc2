// Element kinds, holes, and what a prototype shows through them.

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

const read = hot((a, i) => a[i], [1, 2, 3], 1);
console.log(read([1.5], 0), read(["s"], 0), read([, 1], 0), read([1], 1), read([1], -1), read([1, 2], "1"), read("ab", 1));
// expect: 1.5 s undefined undefined undefined 2 b

const write = (a, i, value) => ((a[i] = value), a);
const strictWrite = (a, i, value) => {
  "use strict";
  a[i] = value;
};
for (let i = 0; i < 2000; i++) write([1, 2], i % 3, 7), strictWrite([1, 2], i % 3, 7);
for (const [i, value] of [[2, 3], [5, 3], [-1, 3], [0, 0.5], [2, "s"], [2147483647, 1], [1.5, 1]]) {
  const array = write([1, 2], i, value);
  console.log(array.length, Object.entries(array).join(" "));
}
// expect: 3 0,1 1,2 2,3
// expect: 6 0,1 1,2 5,3
// expect: 2 0,1 1,2 -1,3
// expect: 2 0,0.5 1,2
// expect: 3 0,1 1,2 2,s
// expect: 2147483648 0,1 1,2 2147483647,1
// expect: 2 0,1 1,2 1.5,1
const fixedLength = Object.defineProperty([1, 2], "length", { writable: false });
for (const array of [Object.freeze([1, 2]), Object.seal([1, 2]), Object.preventExtensions([, 2]), fixedLength]) {
  console.log(attempt(strictWrite, array, 0, 9), attempt(strictWrite, array, 2, 9), `${array}`);
}
// expect: TypeError TypeError 1,2
// expect: undefined TypeError 9,2
// expect: TypeError TypeError ,2
// expect: undefined TypeError 9,2

const indexed = () => ({ 0: "a", 2: "c" });
const writeIndexed = hot((o, i) => ((o[i] = 1), o[i]), indexed(), 0);
console.log(writeIndexed(indexed(), 1), writeIndexed(Object.preventExtensions(indexed()), 1), writeIndexed(indexed(), 99));
// expect: 1 undefined 1

const readHole = hot((a, i) => a[i], [, 1], 0), has = hot((a, i) => i in a, [, 1], 0);
const fillHole = (a) => ((a[0] = 5), Object.hasOwn(a, 0));
for (let i = 0; i < 2000; i++) fillHole([, 1]);
console.log(readHole([], 4), has([1], 0), has([1], 1), has(Object.assign([], { "-1": 1 }), -1), attempt(has, "ab", 0));
// expect: undefined true false true TypeError
const parent = [], append = hot((a) => (a.length = 0, a.push("pushed")), []);
const child = Object.setPrototypeOf([, 1], parent);
hot(readHole, child, 0);
append(parent);
console.log(readHole(child, 0), has(child, 0));
// expect: pushed true
Object.defineProperty(Object.prototype, 0, { get: () => "inherited", set() {}, configurable: true });
const results = [readHole([, 1], 0), has([, 1], 0), fillHole([, 1])];
delete Object.prototype[0];
console.log(...results);
// expect: inherited true false
