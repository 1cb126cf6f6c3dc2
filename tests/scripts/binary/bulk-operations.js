// Sorting, searching and copying work on bits, and must agree with what the values would give.
const show = array => Array.from(array, value => (Object.is(value, -0) ? "-0" : value)).join();
const negativeNaN = new Float64Array(new BigInt64Array([-1n]).buffer);
const floats = Float64Array.of(0, 1.5, -Infinity, 0, -0, Infinity, -2);
floats.set(negativeNaN);
console.log(show(floats.toSorted())); // expect: -Infinity,-2,-0,0,1.5,Infinity,NaN
console.log(show(new Float16Array(floats).sort())); // expect: -Infinity,-2,-0,0,1.5,Infinity,NaN
console.log(show(Int8Array.of(127, -128, 0, -1).sort())); // expect: -128,-1,0,127

console.log(floats.lastIndexOf(0), floats.indexOf(-0), floats.indexOf(NaN), floats.includes(NaN)); // expect: 4 3 -1 true
console.log(Uint8Array.of(1, 255).indexOf(-1), Float32Array.of(0.1).indexOf(0.1)); // expect: -1 -1
console.log(BigInt64Array.of(1n).includes(2n ** 64n + 1n)); // expect: false

console.log(show(new Uint8ClampedArray(Int8Array.of(-1, 1))), show(new Uint8Array(Int8Array.of(-1)))); // expect: 0,1 255
const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
const words = new Uint16Array(bytes.buffer);
words.set(bytes.subarray(0, 4));
console.log(show(words)); // expect: 1,2,3,4

const source = [1, 2, { valueOf: () => (source[3] = 9) }, 4];
words.set(source);
console.log(show(words)); // expect: 1,2,9,9

class Derived extends Uint8Array {}
Object.defineProperty(Uint8Array, Symbol.species, { value: Derived, configurable: true });
console.log(bytes.slice() instanceof Derived, bytes.subarray() instanceof Derived); // expect: true true
delete Uint8Array[Symbol.species];
console.log(bytes.slice() instanceof Derived); // expect: false
