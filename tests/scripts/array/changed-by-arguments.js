// Converting an argument can change the array after its length has been read.
function after(change, call) {
  const array = [1, 2, 3, 4];
  const zero = { valueOf: () => (change(array), 0) };
  try {
    return JSON.stringify(call(array, zero));
  } catch (error) {
    return error.name;
  }
}
const shrink = (array) => (array.length = 1);

console.log(after(shrink, (array, zero) => array.slice(zero))); // expect: [1,null,null,null]
console.log(after(shrink, (array, zero) => array.fill(9, zero))); // expect: [9,9,9,9]
console.log(after(shrink, (array, zero) => array.includes(undefined, zero))); // expect: true
console.log(after(shrink, (array, zero) => [array.splice(zero, 2), array])); // expect: [[1,null],[null,null]]
console.log(after(Object.freeze, (array, zero) => array.copyWithin(zero, 1))); // expect: TypeError

// `map` builds its result by appending, and must still end with the source's length.
const mapped = [1, , 3, 4].map((value, index, array) => (array.pop(), value));
console.log(mapped.length, Object.keys(mapped).join()); // expect: 4 0,2
