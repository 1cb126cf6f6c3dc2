// A load is reused only if no store, through any name, can have changed it.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const one = { x: 1 }, list = [1, 2];
const field = hot((a, b) => ((a.x = 1), (b.x = 2), a.x), { x: 0 }, { x: 0 });
const element = hot((a, b, i) => ((a[0] = 1), (b[i] = 2), a[0]), [0, 0], [0, 0], 1);
const length = hot((a, b) => a.length + (b.push(1), a.length) + (b.pop(), a.length), [1], [1]);
console.log(field(one, one), element(list, list, 0), length(list, list));
// expect: 2 2 7

const widen = (a, b, value) => a[0] + ((b[0] = value), a[0]);
for (let i = 0; i < 2000; i++) widen([1], [1], i & 1 ? 0.5 : "s");
const ints = [1], moreInts = [1];
console.log(widen(ints, ints, 0.5), widen(moreInts, moreInts, "s"));
// expect: 1.5 1s

const add = (a, b) => ((a.p = 1), (b.q = 2), (a.r = 3), a);
for (let i = 0; i < 2000; i++) add({}, {});
const both = {};
console.log(JSON.stringify(add(both, both)));
// expect: {"p":1,"q":2,"r":3}

const buffer = new ArrayBuffer(8);
const views = hot((words, bytes) => ((words[0] = 0), (bytes[1] = 1), words[0]), new Int32Array(2), new Uint8Array(8));
console.log(views(new Int32Array(buffer), new Uint8Array(buffer)) !== 0);
// expect: true

function inLoop(a, b) {
  let sum = 0;
  for (let i = 0; i < 4; i++) {
    sum += a.x;
    if (i & 1) b.x += 10;
  }
  return sum;
}
console.log(hot(inLoop, { x: 1 }, { x: 1 })(one, one));
// expect: 28

const converts = hot((a, b) => a.x + +b + a.x, one, 1);
console.log(converts(one, { valueOf: () => (one.x = 100) }));
// expect: 222
