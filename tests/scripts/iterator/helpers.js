const pairs = [1, 2, 3, 4].values().flatMap((id) => [{ id }, { id: -id }]).drop(1).take(5).windows(2);
console.log(pairs.map(([left, right]) => `${left.id}:${right.id}`).toArray().join(" "));
// expect: -1:2 2:-2 -2:3 3:-3

const rows = Iterator.zipKeyed({ 0: Iterator.concat([1], [2, 3]), name: ["a"] }, { mode: "longest", padding: { name: "?" } });
console.log(JSON.stringify(rows.chunks(2).toArray()));
// expect: [[{"0":1,"name":"a"},{"0":2,"name":"?"}],[{"0":3,"name":"?"}]]

// Helpers step array iterators directly, but only while `next` is the built-in one.
const prototype = Object.getPrototypeOf([].values());
const next = prototype.next;
let calls = 0;
prototype.next = function () {
  calls++;
  return next.call(this);
};
const sum = [1, 2].values().reduce((left, right) => left + right);
prototype.next = next;
console.log(sum, calls); // expect: 3 3
