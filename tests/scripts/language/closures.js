function counter() {
  let count = 0;
  return { step: () => ++count, reset: (to) => (count = to) };
}
const [first, second] = [counter(), counter()];
for (let i = 0; i < 5000; i++) (i % 5 ? first : second).step();
console.log(first.step(), second.step()); // expect: 4001 1001
first.reset("9");
console.log(first.step()); // expect: 10

// Each iteration has a binding of its own with let, and all share one with var.
const fresh = [];
const shared = [];
for (let i = 0; i < 3000; i++) fresh.push(() => i);
for (var j = 0; j < 3000; j++) shared.push(() => j);
console.log(fresh[0](), fresh[2999](), shared[0]()); // expect: 0 2999 3000

// A variable that looked constant for a long time changes.
let scale = 2;
const scaled = (x) => x * scale;
let sum = 0;
for (let i = 0; i < 6000; i++) {
  if (i === 5000) scale = 0.5;
  sum += scaled(i);
}
console.log(sum); // expect: 27744750

function early(skip) {
  const read = () => late;
  if (skip) return read();
  let late = 1;
  return read();
}
for (let i = 0; i < 3000; i++) early(false);
try {
  early(true);
} catch (error) {
  console.log(error.message); // expect: Cannot access 'late' before initialization
}
