// Each operator is compiled for small integers, then meets the edges of int32 and other types.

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

const MAX = 2147483647, MIN = -2147483648;
const edges = [[MAX, 1], [MIN, -1], [MIN, 1], [0, -3], [-6, 3], [7, 0], [-1, 32], [7, 2], [-0, 0], [2.5, 2], [NaN, 1]];
const others = [[1e21, 3], ["6", 3], [true, null], [undefined, 1], [{ valueOf: () => 9 }, 2]];
for (const operator of ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]) {
  const f = hot(new Function("a", "b", `return a ${operator} b`), 6, 3);
  console.log(operator, ...edges.map(([a, b]) => f(a, b)));
  console.log(operator, ...others.map(([a, b]) => f(a, b)), attempt(f, 6n, 3n));
}
// expect: + 2147483648 -2147483649 -2147483647 -3 -3 7 31 9 0 4.5 NaN
// expect: + 1e+21 63 1 NaN 11 9n
// expect: - 2147483646 -2147483647 -2147483649 3 -9 7 -33 5 -0 0.5 NaN
// expect: - 1e+21 3 1 NaN 7 3n
// expect: * 2147483647 2147483648 -2147483648 -0 -18 0 -32 14 -0 5 NaN
// expect: * 3e+21 18 0 NaN 18 18n
// expect: / 2147483647 2147483648 -2147483648 -0 -2 Infinity -0.03125 3.5 NaN 1.25 NaN
// expect: / 333333333333333300000 2 Infinity NaN 4.5 2n
// expect: % 0 -0 -0 0 -0 NaN -1 1 NaN 0.5 NaN
// expect: % 1 0 NaN NaN 1 0n
// expect: & 1 -2147483648 0 0 2 0 32 2 0 2 0
// expect: & 0 2 0 0 0 2n
// expect: | 2147483647 -1 -2147483647 -3 -5 7 -1 7 0 2 1
// expect: | -559939581 7 1 1 11 7n
// expect: ^ 2147483646 2147483647 -2147483647 -3 -7 7 -33 5 0 0 1
// expect: ^ -559939581 5 1 1 11 5n
// expect: << -2 0 0 0 -48 7 -1 28 0 8 0
// expect: << -184549376 48 1 0 36 48n
// expect: >> 1073741823 -1 -1073741824 0 -1 7 -1 1 0 0 0
// expect: >> -69992448 0 1 0 2 0n
// expect: >>> 1073741823 1 1073741824 0 536870911 7 4294967295 1 0 0 0
// expect: >>> 466878464 0 1 0 2 TypeError

for (const body of ["-a", "~a", "+a", "++a", "--a", "a % 8", "a % 7", "a * -2", "a * 0", "a >>> 0", "a ** 2 % 1000"]) {
  const f = hot(new Function("a", `return ${body}`), 5);
  console.log(body, ...[0, -56, 65537, -0, 0.5, "3", null].map((a) => f(a)));
}
// expect: -a -0 56 -65537 0 -0.5 -3 -0
// expect: ~a -1 55 -65538 -1 -1 -4 -1
// expect: +a 0 -56 65537 -0 0.5 3 0
// expect: ++a 1 -55 65538 1 1.5 4 1
// expect: --a -1 -57 65536 -1 -0.5 2 -1
// expect: a % 8 0 -0 1 -0 0.5 3 0
// expect: a % 7 0 -0 3 -0 0.5 3 0
// expect: a * -2 -0 112 -131074 0 -1 -6 -0
// expect: a * 0 0 -0 0 -0 0 0 0
// expect: a >>> 0 0 4294967240 65537 0 0 3 0
// expect: a ** 2 % 1000 0 136 369 0 0.25 9 0

for (const body of ["-a", "++a", "--a", "a % 7", "a % 1000000007", "a / -1"]) {
  const f = hot(new Function("a", `return ${body}`), 5);
  console.log(body, f(MAX), f(MIN));
}
// expect: -a -2147483647 2147483648
// expect: ++a 2147483648 -2147483647
// expect: --a 2147483646 -2147483649
// expect: a % 7 1 -2
// expect: a % 1000000007 147483633 -147483634
// expect: a / -1 -2147483647 2147483648
