function sum(array, length) {
  let total = 0;
  for (let i = 0; i < length; i++) total += array[i];
  return total;
}
const numbers = [];
for (let i = 0; i < 4000; i++) numbers[i] = i;
console.log(sum(numbers, 4000)); // expect: 7998000
numbers[7] = 0.5;
console.log(sum(numbers, 4000), sum(numbers, 4001)); // expect: 7997993.5 NaN
delete numbers[8];
console.log(sum(numbers, 4000)); // expect: NaN
Array.prototype[8] = 1000;
console.log(sum(numbers, 4000)); // expect: 7998985.5
delete Array.prototype[8];
numbers[0] = "";
console.log(sum(numbers, 4), sum("abc", 3), sum({ 0: 1, 1: 2 }, 2)); // expect: 0123 0abc 3

// The array shrinks under a loop that is reading it.
const queue = Array.from({ length: 4000 }, (_, i) => i);
let seen = 0;
for (let i = 0; i < queue.length; i++) {
  seen += queue[i];
  if (i === 3000) queue.length = 10;
}
console.log(seen); // expect: 4501500

const backwards = [];
for (let i = 2999; i >= 0; i--) backwards[i] = i & 3;
console.log(backwards.length, sum(backwards, 3000)); // expect: 3000 4500

const bytes = new Uint8Array(3000);
for (let i = 0; i <= 3000; i++) bytes[i] = i * 1.5;
console.log(sum(bytes, 3000), bytes[3000]); // expect: 377208 undefined
