function unpack({ a, b: [c, , d = a] = [], ...rest }) {
  return [a, c, d, Object.keys(rest).length];
}
let total = 0;
for (let i = 0; i < 2000; i++) {
  const [a, ...others] = unpack({ a: i, b: [1, 2], e: 0 });
  total += a + others[1] + others[2];
}
console.log(total, unpack({ a: 1 }), unpack({ b: "xyz" }));
// expect: 4000000 [ 1, undefined, 1, 0 ] [ undefined, 'x', 'z', 0 ]

let [x, y] = [0, 1];
for (let i = 0; i < 3000; i++) [x, y] = [y, (x + y) % 1000];
console.log(x, y, { ...{ x, y }, x: 0, ...null, ..."a" }); // expect: 0 1 { '0': 'a', x: 0, y: 1 }

// Leaving early closes the iterator; running to the end does not.
let closed = 0;
const three = {
  [Symbol.iterator]() {
    let n = 0;
    return { next: () => ({ value: n, done: n++ === 3 }), return: () => (closed++, {}) };
  },
};
for (let i = 0; i < 1000; i++) {
  const [head] = three;
  const [...all] = three;
  for (const n of three) if (n === head + all[1]) break;
}
console.log(closed); // expect: 2000

function firstOf(list) {
  for (const item of list) return item;
}
for (let i = 0; i < 3000; i++) firstOf([i]);
const original = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = three[Symbol.iterator];
const replaced = firstOf([9]);
Array.prototype[Symbol.iterator] = original;
console.log(replaced, firstOf([9])); // expect: 0 9
