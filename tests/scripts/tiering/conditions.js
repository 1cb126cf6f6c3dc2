// Comparisons, truthiness and type tests, compiled for one type and then given every other.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const object = {}, symbol = Symbol(), rope = ["a", "b"].join("");
const values = [0, -0, 1, 0.5 + 0.5, 1.5, NaN, "", "1", "ab", rope, true, false, null, undefined, 0n, 1n, object, hot];
const bits = (f) => values.map((value) => +f(value)).join("");

for (const body of ["!a", "a ? true : false", "a == null", "typeof a == 'object'", "typeof a == 'function'"]) {
  const rows = [1, 1.5, "x", object].map((seen) => bits(hot(new Function("a", `return ${body} // ${seen}`), seen)));
  console.log(body, ...new Set(rows));
}
// expect: !a 110001100001111000
// expect: a ? true : false 001110011110000111
// expect: a == null 000000000000110000
// expect: typeof a == 'object' 000000000000100010
// expect: typeof a == 'function' 000000000000000001

for (const operator of ["===", "==", "<", ">="]) {
  for (const seen of [1, 1.5, "ab", null]) {
    const f = hot(new Function("a", "b", `return a ${operator} b // ${seen}`), seen, seen);
    console.log(operator, seen, bits((value) => f(value, seen)), bits((value) => f(value, value)));
  }
}
// expect: === 1 001100000000000000 111110111111111111
// expect: === 1.5 000010000000000000 111110111111111111
// expect: === ab 000000001100000000 111110111111111111
// expect: === null 000000000000100000 111110111111111111
// expect: == 1 001100010010000100 111110111111111111
// expect: == 1.5 000010000000000000 111110111111111111
// expect: == ab 000000001100000000 111110111111111111
// expect: == null 000000000000110000 111110111111111111
// expect: < 1 110000100001101000 000000000000000000
// expect: < 1.5 111100110011101100 000000000000000000
// expect: < ab 000000110000000010 000000000000000000
// expect: < null 000000000000000000 000000000000000000
// expect: >= 1 001110010010000100 111110111111101111
// expect: >= 1.5 000010000000000000 111110111111101111
// expect: >= ab 000000001100000001 111110111111101111
// expect: >= null 111110110011101100 111110111111101111

const same = hot((a, b) => a == b, object, null);
console.log(same(null, undefined), same(object, object), same(0, null), same(symbol, symbol), same([1], 1));
// expect: true true false true true
console.log(hot((a, b) => !(a < b), 1.5, 2)(NaN, 1), hot((a) => a !== a, 1)(NaN));
// expect: true true
