// Math and string functions that compiled code does without a call.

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

const numbers = [-0, -0.5, 0.49999999999999994, 2.5, -2.5, -2147483648, 2147483647.5, 2 ** 52 + 1, NaN, "3"];
for (const name of ["abs", "floor", "ceil", "round", "trunc", "sqrt", "fround", "clz32", "sign"]) {
  const [ints, doubles] = [4, 4.5].map((seen) => hot(new Function("a", `return Math.${name}(a) // ${seen}`), seen));
  console.log(name, ...numbers.map((a) => doubles(a)), numbers.every((a) => Object.is(ints(a), doubles(a))));
}
// expect: abs 0 0.5 0.49999999999999994 2.5 2.5 2147483648 2147483647.5 4503599627370497 NaN 3 true
// expect: floor -0 -1 0 2 -3 -2147483648 2147483647 4503599627370497 NaN 3 true
// expect: ceil -0 -0 1 3 -2 -2147483648 2147483648 4503599627370497 NaN 3 true
// expect: round -0 -0 0 3 -2 -2147483648 2147483648 4503599627370497 NaN 3 true
// expect: trunc -0 -0 0 2 -2 -2147483648 2147483647 4503599627370497 NaN 3 true
// expect: sqrt -0 NaN 0.7071067811865475 1.5811388300841898 NaN NaN 46340.95000644678 67108864 NaN 1.7320508075688772 true
// expect: fround -0 -0.5 0.5 2.5 -2.5 -2147483648 2147483648 4503599627370496 NaN 3 true
// expect: clz32 32 32 32 30 0 0 1 31 32 30 true
// expect: sign -0 -1 1 1 -1 -1 1 1 NaN 1 true

const pairs = [[0, -0], [-0, 0], [NaN, 1], [1, NaN], [1, Infinity], [-1, 0.5], [2, 31], [2, -1], ["2", 3]];
for (const name of ["min", "max", "imul", "pow"]) {
  const f = hot(new Function("a", "b", `return Math.${name}(a, b)`), 2, 3.5);
  console.log(name, ...pairs.map(([a, b]) => f(a, b)));
}
// expect: min -0 -0 NaN NaN 1 -1 2 -1 2
// expect: max 0 0 NaN NaN Infinity 0.5 31 2 3
// expect: imul 0 0 0 0 0 0 62 -2 6
// expect: pow 1 1 NaN NaN NaN NaN 2147483648 0.5 8

const code = hot((s, i) => s.charCodeAt(i), "abc", 1), unit = hot((s, i) => s.charAt(i), "abc", 1);
const rope = "a".repeat(40) + "\u1234".repeat(40);
console.log(code(rope, 50), code("a", 1), code("a", -1), code("ab", 1.5), code("ab", NaN), code(new String("z"), 0));
console.log(unit(rope, 50) === "\u1234", unit("a", 1) === "", unit("ab", -0), unit("ab", "1"));
// expect: 4660 NaN NaN 98 97 122
// expect: true true a b
const fromCode = hot((n) => String.fromCharCode(n), 97);
console.log(...[65536 + 98, -1, 99.9, 256, NaN].map((n) => fromCode(n).charCodeAt(0)));
// expect: 98 65535 99 256 0
const template = hot((a, b) => `${a}-${b}` + a, "a", 1);
console.log(template(-0, null), template({ toString: () => "s", valueOf: () => "v" }, 1n), attempt(template, Symbol(), 1));
// expect: 0-null0 s-1v TypeError

const floor = hot((a) => Math.floor(a), 1.5);
Math.floor = () => "replaced";
console.log(floor(1.5));
// expect: replaced
