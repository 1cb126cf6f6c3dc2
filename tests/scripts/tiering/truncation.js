// A sum or a product may wrap only if nothing relies on its exact value, not even a test that was folded away.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const MAX = 2147483647;
console.log(hot((a, b) => (a + b + a) | 0, 1, 2)(MAX, MAX), hot((a, b) => (a * b) | 0, 1, 2)(MAX, MAX));
// expect: 2147483645 0
console.log(hot((a, b) => (a + b) >>> 1, 1, 2)(MAX, MAX), hot((a, b) => (a * b + 1) & 0xff, 1, 2)(MAX, MAX));
// expect: 2147483647 0
console.log(hot((a) => ((a >>> 0) * 3 + 0.5) | 0, -1)(-5), hot((a) => ((a >>> 0) * (a >>> 0)) ^ 1, -1)(-5));
// expect: -15 1

console.log(hot((a) => a + 1 > 2147483647, 1)(MAX), hot((a) => a - 2 < -2147483648, 1)(-MAX));
// expect: true true
console.log(hot((a, b) => (((a & MAX) + (b & MAX)) | 0) < 0, 1, 2)(MAX, 1));
// expect: true
console.log(hot((a, b) => ((a & MAX) + (b & MAX)) >> 1 < 0, 1, 2)(MAX, 1));
// expect: true
console.log(hot((a, b) => (((a & MAX) + (b & MAX)) | 1) >>> 0, 1, 2)(MAX, 1));
// expect: 2147483649
console.log(hot((a, b) => ((a & MAX) + (b & MAX)) >> 31, 1, 2)(MAX, 1));
// expect: -1
console.log(hot((a, b) => (((a & MAX) + (b & MAX)) >> 1) % 7, 1, 2)(MAX, 9));
// expect: -4
console.log(hot((a) => ((a & 0xffff) * (a & 0xffff)) >>> 31, 3)(0xffff));
// expect: 1
console.log(hot((a) => Math.abs(a) > 2147483647, 3)(-MAX - 1));
// expect: true

function choose(a, b) {
  switch (a * b) {
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    case 5: return "five";
    default: return "other";
  }
}
for (let i = 0; i < 2000; i++) choose(i % 7, 1);
console.log(choose(641, 6700417));
// expect: other
