// Equal keys are found whatever their representation, with and without a hash index.
for (const padding of [0, 20]) {
  const set = new Set(Array.from({ length: padding }, () => ({})));
  const long = "a string that is long enough to be a rope";
  for (const key of [-0, NaN, 3, long, 2n ** 70n]) set.add(key);
  const rope = long.slice(0, 20) + ("€" + long).slice(21);
  const found = [0, 0 / 0, 1.5 * 2, rope, 4n ** 35n, "3", 3n].map((key) => set.has(key));
  console.log(found.join(), set.size - padding);
}

// A cache that evicts its oldest key.
const cache = new Map();
for (let step = 0; step < 500; step++) {
  const key = (step * step) % 37;
  cache.delete(key);
  cache.set(key, step);
  if (cache.size > 12) cache.delete(cache.keys().next().value);
}
console.log([...cache.keys()].join());

// expect: true,true,true,true,true,false,false 5
// expect: true,true,true,true,true,false,false 5
// expect: 12,27,7,26,10,33,21,11,3,34,30,28
