// Actual arguments survive inlining, forwarding and exits.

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

function sum() {
  let total = 0;
  for (let i = 0; i < arguments.length; i++) total += arguments[i];
  return total;
}
function forward() { return sum.apply(this, arguments); }
const three = hot((a, b, c) => forward(a, b, c), 1, 2, 3);
console.log(three(1, 0.5, 2), three(1, 2, "s"), hot(forward, 1, 2)(1, 2, 3, 4, 5, 6, 7, 8, 9), forward());
// expect: 3.5 3s 45 0

function at(index) { return arguments[index]; }
const pick = hot((index) => at(index, "a", "b"), 1);
console.log(...[2, 3, -1, 1.5, "length", -0].map((index) => pick(index)));
// expect: b undefined undefined undefined 3 -0
function half(index) { return arguments[index * 0.5]; }
console.log(hot((index) => half(index, "a", "b"), 2)(4), hot(half, 2, "a")(4, "a", "b"), half(1, "a"));
// expect: b b undefined

function rest(first, ...others) { return `${first + 1} ${others.length} ${others}`; }
console.log(hot((a) => rest(a, a, 2), 1)(0.5), hot((a) => rest(a), 1)("s"), hot((list) => rest(...list), [1, 2])([1, , 3]));
// expect: 1.5 2 0.5,2 s1 0  2 2 ,3

function mapped(a, b) {
  arguments[0] = b + 1;
  b = 7;
  return `${a} ${arguments[1]} ${arguments.length}`;
}
console.log(hot((a) => mapped(a, a), 1)(0.5), hot((a) => mapped(a), 1)(1));
// expect: 1.5 7 2 NaN undefined 1

function receiver() { return typeof this; }
function strictReceiver() { "use strict"; return typeof this; }
const call = hot((f, value) => f.call(value), receiver, {});
console.log(call(receiver, 1), call(receiver, null), call(strictReceiver, 1), attempt(call, { call: Function.prototype.call }));
// expect: object object number TypeError
sum.apply = () => "own apply";
console.log(three(1, 2, 3));
// expect: own apply
