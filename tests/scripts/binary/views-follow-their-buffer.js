// Views that outlive many short-lived ones still see their buffer move, shrink and detach.
const buffer = new ArrayBuffer(8, { maxByteLength: 1 << 16 });
const tracking = new Uint16Array(buffer);
const kept = [];
for (let i = 0; i < 200; i++) {
  const view = new Uint8Array(buffer, 4, 4);
  if (i % 50 === 0) kept.push(view);
}
const last = view => view[view.length - 1];
tracking.fill(0x0707);

buffer.resize(1 << 16);
console.log(tracking.length, last(tracking), kept.map(last).join()); // expect: 32768 0 7,7,7,7
buffer.resize(6);
console.log(tracking.length, last(kept[3])); // expect: 3 undefined
buffer.resize(8);
console.log(kept[0].join()); // expect: 7,7,0,0

const moved = buffer.transfer();
console.log(tracking.length, last(kept[1]), new Uint8Array(moved).join("")); // expect: 0 undefined 77777700

const shared = new SharedArrayBuffer(4, { maxByteLength: 16 });
const growing = new Int32Array(shared);
shared.grow(12);
growing[2] = 5;
console.log(growing.length, last(growing), [...growing].join()); // expect: 3 5 0,0,5
