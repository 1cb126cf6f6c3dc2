// Fast paths must notice each change to the built-in objects that they skip.
const attempt = () => [[1].slice() instanceof Marked, [1].map(Number) instanceof Marked].join();
class Marked extends Array {}
console.log(attempt()); // expect: false,false
Array.prototype.constructor = Marked;
console.log(attempt()); // expect: true,true
Array.prototype.constructor = Array;
console.log(attempt()); // expect: false,false
Object.defineProperty(Array, Symbol.species, { get: () => Marked });
console.log(attempt()); // expect: true,true
delete Array[Symbol.species];

console.log([1].concat([2, 3]).length); // expect: 3
Object.prototype[Symbol.isConcatSpreadable] = false;
console.log([1].concat([2, 3]).length); // expect: 2
delete Object.prototype[Symbol.isConcatSpreadable];

const holey = () => ["a", , "c"];
console.log(holey().join(), holey().indexOf("b")); // expect: a,,c -1
Object.prototype[1] = "b";
const seen = [holey().join(""), holey().indexOf("b"), Object.hasOwn(holey().slice(), 1), holey().sort().at(1)];
delete Object.prototype[1];
console.log(seen.join()); // expect: abc,1,true,b
