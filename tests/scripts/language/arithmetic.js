// Each function gets hot on small integers, and then meets the values that integer code cannot hold.
function warm(f) {
  for (let i = 1; i < 3000; i++) f(i, 3);
  return f;
}

const add = warm((a, b) => a + b);
console.log(add(2147483647, 1), add(0.1, 0.2), add("1", 2), add(null, true), add(undefined, 1), add(1n, 2n));
// expect: 2147483648 0.30000000000000004 12 1 NaN 3n
const subtract = warm((a, b) => a - b);
console.log(subtract(-2147483648, 1), subtract(-0, 0), subtract("7", "2")); // expect: -2147483649 -0 5
const multiply = warm((a, b) => a * b);
console.log(multiply(0, -5), multiply(65536, 65536), multiply(Infinity, 0)); // expect: -0 4294967296 NaN
const divide = warm((a, b) => a / b);
console.log(divide(7, 2), divide(1, 0), divide(-2147483648, -1)); // expect: 3.5 Infinity 2147483648
const remainder = warm((a, b) => a % b);
console.log(remainder(-6, 3), remainder(5, 0), remainder(-2147483648, -1), remainder(5.5, 2), remainder(-7, 4));
// expect: -0 NaN -0 1.5 -3
const negate = warm((a) => -a);
console.log(negate(0), negate(-2147483648), negate("3")); // expect: -0 2147483648 -3
const shift = warm((a, b) => [a << b, a >> b, a >>> b]);
console.log(...shift(-1, 0), ...shift(1, 31), ...shift(2 ** 32 + 5, 33), ...shift(1e21, 1));
// expect: -1 -1 4294967295 -2147483648 0 0 10 2 2 -1119879168 -279969792 1867513856
const power = warm((a, b) => a ** b);
console.log(power(2, -1), power(1, Infinity), power(-8, 1 / 3)); // expect: 0.5 NaN NaN
const compare = warm((a, b) => [a < b, a >= b, a == b, a === b].join());
console.log(compare(NaN, 1), compare("10", "9"), compare(null, 0), compare(1, 1n));
// expect: false,false,false,false true,false,false,false false,true,false,false false,true,true,false

let hash = 0;
let total = 2147480000;
for (let i = 0; i < 20000; i++) {
  hash = (hash * 31 + i) | 0;
  total++;
}
console.log(hash, total); // expect: -1237055728 2147500000
