const outer = [1];
outer.push([2, outer], 3);
console.log(outer.join("-")); // expect: 1-2,-3

// An exception must not leave the array marked as being joined.
const failing = [Symbol()];
try {
  failing.join();
} catch (error) {
  failing[0] = error.name;
}
console.log(failing.join()); // expect: TypeError

const endless = [];
endless.push(endless);
try {
  endless.flat(Infinity);
} catch (error) {
  console.log(error.name); // expect: RangeError
}
