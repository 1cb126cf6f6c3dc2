// Values that meet at a merge or a loop keep their type, sign and identity when they are unboxed.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function mixed(flag, a) {
  const value = flag ? a * 0.5 : a;
  return [value | 0, value, [value][0] + 1];
}
for (let i = 0; i < 2000; i++) mixed(i & 1, 3);
console.log(...mixed(1, 4), ...mixed(0, 4), ...mixed(1, -0), ...mixed(0, "7"));
// expect: 2 2 3 4 4 5 0 -0 1 7 7 71

function accumulate(start, count) {
  for (let i = 0; i < count; i++) start += 0.25;
  return start;
}
hot(accumulate, 1, 4);
console.log(accumulate(undefined, 0), accumulate(true, 0), accumulate("a", 2), accumulate(-0, 0), accumulate(null, 1));
// expect: undefined true a0.250.25 -0 0.25

function rotate(a, b, c, count) {
  while (count--) [a, b, c] = [b, c, a];
  return `${a} ${b} ${c}`;
}
console.log(hot(rotate, 1, 2, 3, 4)(1, 2.5, true, 5));
// expect: true 1 2.5

// The double is whole, so the merged value looks like an int32 until both loads have been removed.
const lowBits = (value) => value & 7;
function wholeDouble(flag, a) {
  const box = { double: Math.abs(a), int: flag | 4 };
  const value = flag ? box.double : box.int;
  return [lowBits(value), value];
}
for (let i = 0; i < 2000; i++) wholeDouble(i & 1, i ? 4 : 0.5);
const addBoth = hot((array) => array[0] + array[1], [1, 2]);
console.log(addBoth(wholeDouble(1, 3)), addBoth(wholeDouble(0, 3)), addBoth(wholeDouble(1, 2.5)));
// expect: 6 8 4.5
