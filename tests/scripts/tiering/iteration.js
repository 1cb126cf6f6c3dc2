// `for-in` and `for-of` over things that change during the loop.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function attempt(f, ...args) {
  try {
    return f(...args);
  } catch (error) {
    return error.name ?? error;
  }
}

function keys(object, action) {
  let seen = "";
  for (const key in object) {
    seen += key + object[key];
    action(object);
  }
  return seen;
}
hot(keys, { a: 1, b: 2 }, () => {});
console.log(keys({ a: 1, b: 2, c: 3 }, (o) => delete o.b), keys({ __proto__: { z: 0 }, a: 1 }, () => {}), keys([5, , 6], () => {}));
// expect: a1c3 a1z0 0526

function values(list, action) {
  let seen = "";
  for (const value of list) {
    seen += value;
    if (action(list)) break;
  }
  return seen;
}
hot(values, [1, 2, 3], () => {});
console.log(values([1, 2, 3], (a) => void a.pop()), values([1], (a) => a.push(0.5) > 3), values([1, , 3], () => {}));
console.log(values(new Set("ab"), () => {}), values(Object.assign([1], { *[Symbol.iterator]() { yield "own"; } }), () => {}));
// expect: 12 10.50.5 1undefined3
// expect: ab own

const pair = hot(([a, b = "default"]) => `${a} ${b}`, [1, 2]);
console.log(pair([1]), pair("xy"), attempt(pair, 1));
// expect: 1 default x y TypeError

const iteratorPrototype = Object.getPrototypeOf([].values());
let closed = 0;
iteratorPrototype.return = () => (closed++, {});
console.log(values([1, 2], () => true), pair([1, 2, 3]), closed);
// expect: 1 1 2 2
const next = iteratorPrototype.next;
iteratorPrototype.next = () => ({ done: true });
const patched = values([1, 2], () => {}) + pair([1, 2]);
iteratorPrototype.next = next;
console.log(patched);
// expect: undefined default
