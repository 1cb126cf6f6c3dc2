// New cells that compiled code stores into old ones survive the next collections.

function churn() {
  let last;
  for (let i = 0; i < 20000; i++) last = { garbage: [i, i] };
  return last;
}
function makeHolder() {
  let captured;
  const holder = { field: 0, list: [{}], pushed: [{}], indexed: { 0: 0 }, grown: {}, read: () => captured };
  holder.capture = (value) => (captured = value);
  return holder;
}
var global;
function fill(holder, n) {
  holder.field = { n };
  holder.list[0] = { n };
  holder.pushed.push({ n });
  holder.indexed[0] = { n };
  const grown = holder.grown;
  grown.a = grown.b = grown.c = grown.d = grown.e = grown.f = grown.g = { n };
  holder.capture({ n });
  global = { n };
}
const holders = Array.from({ length: 1500 }, makeHolder);
gc();
holders.forEach(fill);
churn();
const cells = (holder) => [holder.field, holder.list[0], holder.pushed[1], holder.indexed[0], holder.grown.a, holder.read()];
console.log(holders.every((holder, n) => cells(holder).every((cell) => cell.n === n)), global.n);
// expect: true 1499

// The loop holds only the address of the elements while collections run.
function sumOfTemporary(make) {
  const array = make();
  let sum = 0;
  for (let i = 0; i < 4000; i++) {
    global = [i, i, i, i];
    sum += array[i & 3];
  }
  return sum;
}
let total = 0;
for (let i = 0; i < 10; i++) total += sumOfTemporary(() => (i < 5 ? [1, 2, 3, i] : Int32Array.of(1, 2, 3, i)));
console.log(total);
// expect: 105000
