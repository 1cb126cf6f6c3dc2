// Old objects come to point at young ones while garbage forces collections.
function tree(depth) {
  return depth ? { left: tree(depth - 1), right: tree(depth - 1) } : null;
}
function size(node) {
  return node ? 1 + size(node.left) + size(node.right) : 0;
}
const old = { list: null, slots: Array(16).fill(null) };
let captured;
const capture = (value) => (captured = value);
gc();
for (let i = 0; i < 400; i++) {
  old.list = { next: old.list, name: "node" + i };
  old.slots[i % 16] = tree(4);
  capture([i + 0.5]);
}
gc();
let letters = 0;
for (let node = old.list; node; node = node.next) letters += node.name.length;
console.log(letters, old.slots.reduce((sum, node) => sum + size(node), 0), captured); // expect: 2690 240 [ 399.5 ]

// A short-lived object is still whole when a rare path needs it.
function distance(x, y, escape) {
  const point = { x, y };
  const squared = point.x * point.x + point.y * point.y;
  return escape ? point : squared;
}
let total = 0;
for (let i = 0; i < 4000; i++) total += distance(i, 1, false);
console.log(total, distance(1.5, 2, true)); // expect: 21325338000 { x: 1.5, y: 2 }
