function* range(count) {
  for (let i = 0; i < count; i++) yield i;
  return "end";
}
function* twice(count) {
  yield yield* range(count);
  yield* range(count);
}
let sum = 0;
let words = "";
for (const item of twice(2000)) {
  if (typeof item === "number") sum += item;
  else words += item;
}
console.log(sum, words); // expect: 3998000 end

function* accumulate() {
  let total = 0;
  try {
    for (;;) {
      try {
        total += yield total;
      } catch (reset) {
        total = reset;
      }
    }
  } finally {
    yield "closing";
  }
}
const accumulator = accumulate();
for (let i = 0; i < 3000; i++) accumulator.next(i);
console.log(accumulator.next(0.5).value, accumulator.throw("x").value, accumulator.next(1).value);
// expect: 4498500.5 x x1
console.log(accumulator.return(7), accumulator.next(), accumulator.next());
// expect: { value: 'closing', done: false } { value: 7, done: true } { value: undefined, done: true }
