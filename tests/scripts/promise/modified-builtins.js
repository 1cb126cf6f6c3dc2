// The fast path for plain promises notices changes to the built-in objects, and to a single promise.
const plain = Promise.resolve(1);
plain.then(() => {});

const species = Object.getOwnPropertyDescriptor(Promise, Symbol.species);
class Derived extends Promise {}
Object.defineProperty(Promise, Symbol.species, { value: Derived });
console.log(plain.then() instanceof Derived); // expect: true
Object.defineProperty(Promise, Symbol.species, species);
console.log(plain.then() instanceof Derived); // expect: false

const own = Promise.resolve(2);
own.constructor = Derived;
console.log(Promise.resolve(own) === own, Promise.resolve(plain) === plain); // expect: false true

const then = Promise.prototype.then;
let calls = 0;
Promise.prototype.then = function (...handlers) {
  calls++;
  return then.apply(this, handlers);
};
const all = Promise.all([plain, 3]);
Promise.prototype.then = then;
console.log(calls); // expect: 2
all.then(values => console.log(values.join())); // expect: 1,3
