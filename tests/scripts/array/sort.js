console.log([10, 9, -1, 0, 1, -20, 100, -2147483648, 2147483647].sort().join(" "));
// expect: -1 -20 -2147483648 0 1 10 100 2147483647 9

// The first eight units of each string are compared as one number.
const words = ["\u0100a", "\xffb", "abcdefghj", "abcdefghi", "a\0", "a", "\u0101", "\u0100b"];
console.log(words.toSorted().map((word) => words.indexOf(word)).join()); // expect: 5,4,3,2,1,0,7,6

const records = Array.from({ length: 120 }, (_, id) => ({ id, key: (id * 37) % 11 }));
const byKey = (left, right) => left.key - right.key;
const isStable = (sorted) =>
  sorted.every((record, at) => at === 0 || (byKey(sorted[at - 1], record) || sorted[at - 1].id - record.id) < 0);
console.log(isStable(records.toSorted(byKey))); // expect: true

let comparisons = 0;
records.toReversed().sort((left, right) => (comparisons++, left.id - right.id));
console.log(comparisons); // expect: 119

// An inconsistent comparator that also empties the array loses nothing.
records.sort(() => ((records.length = 0), (comparisons++ % 3) - 1));
console.log(new Set(records.map((record) => record.id)).size); // expect: 120

const untouched = [3, 2, 1];
try {
  untouched.sort(() => {
    throw "stop";
  });
} catch (reason) {
  console.log(reason, untouched.join()); // expect: stop 3,2,1
}
