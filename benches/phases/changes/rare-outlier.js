// One record in 100,000 has another layout and a number as text, for good. The clean twin has no outlier.
function revenue(sales) {
  let sum = 0;
  for (let i = 0; i < sales.length; i++) sum = (sum + sales[i].price * sales[i].count) | 0;
  return sum;
}
const usual = Array.from({ length: 1000 }, (_, i) => ({ price: i % 97, count: i % 7 }));
const hundredth = usual.slice();
if (HISTORY) hundredth[500] = { manual: true, count: usual[500].count, price: String(usual[500].price) };
const batches = Array.from({ length: 100 }, (_, i) => (i === 99 ? hundredth : usual));
let turn = 0;
function nextBatch() {
  turn = (turn + 1) % batches.length;
  return revenue(batches[turn]);
}
var scenario = { history: [nextBatch], steady: nextBatch };
