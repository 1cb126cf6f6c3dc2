// Signed zeros, NaN and ties.
const show = (number) => (Object.is(number, -0) ? "-0" : String(number));
console.log([-0.5, 0.49999999999999994, 2.5, -2.5, 2 ** 52 + 1].map((x) => show(Math.round(x))).join(" "));
console.log(show(Math.max(-0, 0)), show(Math.min(0, -0)), show(Math.max(1, NaN, 2)), show(Math.min()));
console.log(Math.hypot(3e200, 4e200), Math.hypot(NaN, Infinity), Math.hypot(0, NaN), Math.hypot());
let inRange = true;
for (let i = 0; i < 100; i++) inRange &&= Math.floor(Math.random()) === 0;
console.log(inRange, Math.random() !== Math.random());

// expect: -0 0 3 -2 4503599627370497
// expect: 0 -0 NaN Infinity
// expect: 4.9999999999999995e+200 Infinity NaN 0
// expect: true true
