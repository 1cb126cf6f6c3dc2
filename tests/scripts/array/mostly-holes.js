// Elements that are written far apart, or deleted as fast as they are added, move to a hash table and stay right.
for (const target of [[], {}]) {
  for (let i = 0; i < 3000; i++) target[i * 1000] = i;
  console.log(Object.keys(target).length, target[1000], target[2_999_000], target[1], target.length);
}
// expect: 3000 1 2999 undefined 2999001
// expect: 3000 1 2999 undefined undefined

const pending = {};
for (let id = 0; id < 70_000; id++) {
  pending[id] = id;
  delete pending[id - 2];
}
console.log(Object.entries(pending).join(" ")); // expect: 69998,69998 69999,69999
