// Compiled code overflows the stack with a RangeError, and every frame still runs its handlers.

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

function descend(depth) { return depth === 0 ? 0 : descend(depth - 1) + 1; }
console.log(attempt(hot(descend, 5), -1), descend(100));
// expect: RangeError 100

class Nested {
  constructor(depth) { this.inner = depth === 0 ? null : new Nested(depth - 1); }
}
console.log(attempt(hot((depth) => new Nested(depth), 3), -1));
// expect: RangeError

let open = 0;
function balanced(depth) {
  open++;
  try {
    if (depth !== 0) balanced(depth - 1);
  } finally {
    open--;
  }
}
console.log(attempt(hot(balanced, 5), -1), open);
// expect: RangeError 0

let deepest = 0;
function catches(depth, limit) {
  deepest = depth;
  try {
    return depth === limit ? 0 : catches(depth + 1, limit);
  } catch {
    return deepest - depth;
  }
}
console.log(hot(catches, 0, 5)(0, -1));
// expect: 0

function rarelyRecurses(depth) { return depth > 0 ? rarelyRecurses(depth + 1) + 1 : 0; }
console.log(attempt(hot(rarelyRecurses, 0), 1));
// expect: RangeError
