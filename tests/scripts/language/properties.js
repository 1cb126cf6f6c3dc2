function sumOf(objects, rounds) {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum += objects[i % objects.length].x;
  return sum;
}
const parent = { x: 3 };
const child = Object.create(Object.create(parent));
const many = Array.from({ length: 12 }, (_, i) => ({ ["key" + i]: 0, x: i }));
console.log(sumOf([{ x: 1 }], 3000), sumOf([{ x: 1 }, { y: 0, x: 2.5 }, child], 3000), sumOf(many, 3000));
// expect: 3000 6500 16500

// Each change to the chain shows at once.
parent.x = 4;
console.log(sumOf([child], 2000)); // expect: 8000
Object.defineProperty(Object.getPrototypeOf(child), "x", { get: () => 5, configurable: true });
console.log(sumOf([child], 2000)); // expect: 10000
Object.setPrototypeOf(child, { x: 6 });
console.log(sumOf([child], 2000)); // expect: 12000
delete Object.getPrototypeOf(child).x;
console.log(sumOf([child], 2000)); // expect: NaN

function store(object, value) {
  object.slot = value;
  return object.slot;
}
for (let i = 0; i < 3000; i++) store({}, i);
console.log(store(Object.freeze({ slot: 1 }), 2), store(Object.preventExtensions({}), 2), store("text", 2));
// expect: 1 undefined undefined
Object.defineProperty(Object.prototype, "slot", { get: () => "inherited", set() {}, configurable: true });
console.log(store({}, 2)); // expect: inherited
delete Object.prototype.slot;

const table = {};
for (let i = 0; i < 3000; i++) {
  table["k" + i] = i;
  delete table["k" + (i - 3)];
}
table[2] = table[1] = 0;
const keys = [];
for (const key in table) keys.push(key);
console.log(keys.join()); // expect: 1,2,k2997,k2998,k2999
