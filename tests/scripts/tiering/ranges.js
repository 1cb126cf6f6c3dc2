// Checks that ranges remove must be the ones that cannot fail.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function countUp(from, to) {
  let last;
  for (let i = from; i <= to; i++) last = i + 1;
  return last;
}
console.log(hot(countUp, 0, 3)(2147483645, 2147483647));
// expect: 2147483648

function countDown(from, steps) {
  let i = from;
  while (steps-- > 0) i -= 2;
  return i;
}
console.log(hot(countDown, 9, 3)(-2147483645, 3));
// expect: -2147483651

function sumAround(array, from) {
  let sum = 0;
  for (let i = from; i < array.length; i++) sum += array[i];
  return sum;
}
console.log(hot(sumAround, [1, 2, 3], 0)([1, 2, 3], -1));
// expect: NaN

const remainder = hot((a) => (a < 10 ? a % 5 : 0), 7);
const product = hot((a, b) => (a & 3) * (b >> 28), 1, 1 << 29);
const shifted = hot((a, b) => (a & 0xffff) << b, 1, 1);
console.log(remainder(-5), product(4, -1), shifted(0xffff, 16), hot((a) => (a & 0xffff) << 16, 1)(0xffff));
// expect: -0 -0 -65536 -65536
