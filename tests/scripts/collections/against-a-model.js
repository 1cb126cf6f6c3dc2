// Random changes to a map with live iterators, checked against a list that never drops its holes.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const keyOf = (id) => [id, id + 0.5, "key" + id, BigInt(id)][id % 4];

const map = new Map();
const model = [];
const positions = [];
const iterators = [];
let mismatches = 0;
for (let step = 0; step < 3000; step++) {
  const id = random(60);
  const isGrowing = step % 1000 < 500;
  if (step === 2200) {
    map.clear();
    model.fill(undefined);
    positions.length = 0;
  } else if (random(20) < (isGrowing ? 15 : 1)) {
    map.set(keyOf(id), id);
    positions[id] ??= model.push(id) - 1;
  } else {
    if (map.delete(keyOf(id)) !== (positions[id] !== undefined)) mismatches++;
    if (positions[id] !== undefined) model[positions[id]] = undefined;
    positions[id] = undefined;
  }
  if (random(4) === 0) {
    const which = random(5);
    const live = (iterators[which] ??= { values: map.values(), next: 0 });
    while (live.next < model.length && model[live.next] === undefined) live.next++;
    const { value, done } = live.values.next();
    if (value !== model[live.next++]) mismatches++;
    if (done) iterators[which] = undefined;
  }
}
console.log(mismatches, [...map.values()].join() === model.filter((id) => id !== undefined).join());

// expect: 0 true
