// The keys come straight from the shape's list until the object changes.
function list(object, visit) {
  let keys = "";
  for (const key in object) {
    keys += key;
    visit(object, key);
  }
  return keys;
}
const keep = () => {};
let last;
for (let i = 0; i < 3000; i++) last = list({ a: 1, b: 2, c: 3 }, keep);
console.log(last); // expect: abc
console.log(list({ a: 1, b: 2, c: 3 }, (object) => delete object.b)); // expect: ac
console.log(list({ a: 1, b: 2 }, (object) => (object.z = 0))); // expect: ab
console.log(list(Object.create({ inherited: 1 }), keep)); // expect: inherited
console.log(list([7, 8], keep), list("xy", keep), list({}, keep).length); // expect: 01 01 0
