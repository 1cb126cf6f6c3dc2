// Plain arrays are iterated by index, until a script can tell.
const growing = [1, 2];
let seen = "";
for (const value of growing) {
  seen += value;
  if (value < 3) growing.push(value + 2);
}
console.log(seen); // expect: 1234

(function () {
  const [a, b, c] = [1, , ];
  const [x, y] = "hi!";
  console.log(a, b, c, x, y); // expect: 1 undefined undefined h i
})();

const iteratorPrototype = Object.getPrototypeOf([].values());
for (const value of [1, 2, 3]) {
  iteratorPrototype.return = function () {
    console.log("closed before", this.next().value); // expect: closed before 2
    return {};
  };
  break;
}
delete iteratorPrototype.return;

Array.prototype[Symbol.iterator] = function* () { yield "replaced"; };
const [only] = [1];
console.log(only, ...[1, 2]); // expect: replaced replaced
