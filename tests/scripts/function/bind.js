// Few arguments are joined on the stack, and many in the heap.
function join(first, second, ...rest) { return [this.name, first, second, ...rest].map((item) => item.text ?? item).join(""); }
const fresh = (count) => Array.from({ length: count }, (_, index) => ({ text: index }));
for (const count of [0, 6, 7, 10]) console.log(join.bind({ name: "@" }, ...fresh(count))("a", "b"));

// The length and the name are the same before and after a function has made its properties.
const describe = (bound) => console.log(bound.name, bound.length);
function triple(a, b, c) {}
describe(triple.bind(null, 1));
Object.defineProperties(triple, { name: { value: "renamed" }, length: { value: Infinity } });
describe(triple.bind(null, 1).bind());

// expect: @ab
// expect: @012345ab
// expect: @0123456ab
// expect: @0123456789ab
// expect: bound triple 2
// expect: bound bound renamed Infinity
