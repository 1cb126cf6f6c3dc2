// A hole is looked up in a prototype that answers for indexes without holding them.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const read = hot((a, i) => a[i], [, 1], 0), readIndexed = hot((o, i) => o[i], { 0: 1, 2: 1 }, 1);
const parents = [new Proxy({}, { get: () => "proxy" }), new Uint8Array([7, 8]), new String("st")];
for (const parent of parents) {
  console.log(read(Object.setPrototypeOf([, 1], parent), 0), readIndexed({ __proto__: parent, 0: 1, 2: 1 }, 1));
}
// expect: proxy proxy
// expect: 7 8
// expect: s t

function mapped(a) {
  const before = read(arguments, 0);
  a = "changed";
  return `${before} ${read(arguments, 0)}`;
}
console.log(hot(mapped, 1)("first"), read(new String("ab"), 1));
// expect: first changed b
