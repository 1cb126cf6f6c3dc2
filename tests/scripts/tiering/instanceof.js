// `instanceof` walks prototypes in line until a proxy or `Symbol.hasInstance` has a say.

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

function Animal() {}
const animal = new Animal(), isAnimal = hot((value) => value instanceof Animal, animal);
const claims = new Proxy({}, { getPrototypeOf: () => Animal.prototype });
console.log(...[Object.create(animal), Animal.prototype, Object.create(null), 1, "s", null, []].map((value) => isAnimal(value)));
console.log(isAnimal(claims), isAnimal(Object.create(claims)), isAnimal(new Proxy(animal, {})));
// expect: true false false false false false false
// expect: true true true

const test = hot((value, Class) => value instanceof Class, animal, Animal);
console.log(test(animal, Animal.bind()), test(animal, Array), attempt(test, animal, {}), attempt(test, animal, () => {}));
// expect: true false TypeError TypeError

hot(isAnimal, animal);
Animal.prototype = {};
console.log(isAnimal(animal), hot(isAnimal, animal)(new Animal()));
Animal.prototype = 1;
console.log(attempt(isAnimal, animal), isAnimal(1));
// expect: false true
// expect: TypeError false

class Parent {}
class Child extends Parent {}
const isChild = hot((value) => value instanceof Child, new Child());
Object.defineProperty(Parent, Symbol.hasInstance, { value: (value) => value === 1 });
console.log(isChild(new Child()), isChild(1));
// expect: false true
