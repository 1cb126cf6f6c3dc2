function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
console.log(fibonacci(19)); // expect: 4181

function pair(a, b = a + 1, ...rest) {
  return a + b + rest.length + arguments.length;
}
let total = 0;
for (let i = 0; i < 2000; i++) total += pair(i) + pair(i, 1) + pair(...[i, 1, 2, 3]) + pair.call(null, 1) + pair.apply(null, [1, 2]);
console.log(total, pair()); // expect: 8038000 NaN

function aliased(a) {
  arguments[0] = 2;
  return a;
}
function unaliased(a) {
  "use strict";
  arguments[0] = 2;
  return a;
}
total = 0;
for (let i = 0; i < 2000; i++) total += aliased(1) * 10 + unaliased(1);
console.log(total, aliased()); // expect: 42000 undefined

// The target of a hot call changes, and at last is no function.
function apply(f, x) {
  return f(x);
}
total = 0;
for (const f of [(x) => x + 1, (x) => x * 2, Math.abs, pair.bind(null, 1)]) {
  for (let i = 0; i < 1500; i++) total += apply(f, i);
}
console.log(total); // expect: 5627250
try {
  apply(7, 1);
} catch (error) {
  console.log(error.message); // expect: f is not a function
}

function sloppyReceiver() {
  return typeof this;
}
function strictReceiver() {
  "use strict";
  return typeof this;
}
console.log(sloppyReceiver(), sloppyReceiver.call(1), strictReceiver(), strictReceiver.call(1));
// expect: object object undefined number
