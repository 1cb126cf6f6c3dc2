// Each method must treat a dense array as it treats a proxy of one, which takes no fast path.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const samples = [0, -0, 1, 7, 2.5, NaN, "a", "7", undefined, null, {}];
const sample = () => samples[random(samples.length)];
const position = () => random(30) - 12;

const argumentsOf = {
  at: () => [position()],
  concat: () => [[sample(), , 1], sample()],
  copyWithin: () => [position(), position(), position()],
  fill: () => [sample(), position(), position()],
  flat: () => [],
  includes: () => [sample(), position()],
  indexOf: () => [sample(), position()],
  lastIndexOf: () => [sample(), position()],
  pop: () => [],
  push: () => Array.from({ length: random(6) }, sample),
  reverse: () => [],
  shift: () => [],
  slice: () => [position(), position()],
  sort: () => [],
  splice: () => [position(), random(3), ...Array.from({ length: random(4) }, sample)],
  toReversed: () => [],
  toSorted: () => [],
  toSpliced: () => [position(), random(3), sample()],
  unshift: () => Array.from({ length: random(4) }, sample),
};

function same(left, right) {
  if (!Array.isArray(left)) return Object.is(left, right);
  for (let index = 0; index < left.length; index++) {
    if (index in left !== index in right || !Object.is(left[index], right[index])) return false;
  }
  return left.length === right.length;
}

const names = Object.keys(argumentsOf);
const dense = [1, 2, 3];
const proxy = new Proxy([1, 2, 3], {});
let agreed = 0;
for (let round = 0; round < 300; round++) {
  const name = names[random(names.length)];
  const values = argumentsOf[name]();
  if (same(dense[name](...values), proxy[name](...values)) && same(dense, proxy)) agreed++;
  else console.log("differs:", name, round);
  if (round % 16 === 15) {
    const index = position();
    delete dense[index];
    delete proxy[index];
  }
}
console.log(agreed); // expect: 300
