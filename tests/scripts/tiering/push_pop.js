// `push` and `pop` in line, on arrays that grow, widen, have holes or refuse.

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

const push = (a, value) => a.push(value), pop = (a) => a.pop();
const stack = [];
for (let i = 0; i < 3000; i++) push(stack, i);
let sum = 0;
for (let i = 0; i < 3000; i++) sum += pop(stack);
console.log(sum, pop(stack), stack.length);
// expect: 4498500 undefined 0

const last = hot((a) => a[a.length - 1] + 1, [1]), array = [1];
console.log(push(array, 0.5), last(array), push(array, "s"), last(array), pop([1, ,]));
// expect: 2 1.5 3 s1 undefined

const fixedLength = Object.defineProperty([1], "length", { writable: false });
for (const refusing of [Object.freeze([1]), Object.seal([1]), Object.preventExtensions([1]), fixedLength]) {
  console.log(attempt(push, refusing, 2), attempt(pop, refusing), refusing.length);
}
// expect: TypeError TypeError 1
// expect: TypeError TypeError 1
// expect: TypeError 1 0
// expect: TypeError TypeError 1

const like = { length: 1, push: Array.prototype.push, pop: Array.prototype.pop };
console.log(push(like, "x"), pop(like), attempt(push, new Array(2 ** 32 - 1), 1));
// expect: 2 x RangeError
const popThenRead = (a) => (a.pop(), (a.length = 2), a[1]);
for (let i = 0; i < 2000; i++) popThenRead([1, 2]);
console.log(popThenRead([1, 2]));
// expect: undefined
Array.prototype.push = () => "replaced";
console.log(push([], 1));
// expect: replaced
