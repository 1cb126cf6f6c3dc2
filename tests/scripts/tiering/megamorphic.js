// Sites that have seen many shapes, keys or callees.

function attempt(f, ...args) {
  try {
    return f(...args);
  } catch (error) {
    return error.name ?? error;
  }
}

const parent = { inherited: "old" };
const objects = Array.from({ length: 12 }, (_, i) => {
  const object = Object.create(parent);
  for (let j = 0; j < i; j++) object[`p${j}`] = j;
  object.value = i;
  return object;
});
const read = (o) => `${o.value} ${o.inherited} ${o.missing}`, write = (o, value) => (o.value = value);
const keyed = (o, key) => o[key];
for (let i = 0; i < 3000; i++) write(objects[i % 12], i % 12), read(objects[i % 12]), keyed(objects[i % 12], `p${i % 5}`);
console.log(read(objects[1]), read(objects[11]), read("s"), read(1), attempt(read, null));
// expect: 1 old undefined 11 old undefined undefined undefined undefined undefined undefined undefined TypeError

parent.inherited = "new";
parent.missing = "found";
delete objects[2].value;
Object.defineProperty(objects[3], "value", { get: () => "getter" });
Object.freeze(objects[4]);
for (const object of objects.slice(3, 6)) write(object, "written");
console.log(objects.slice(2, 6).map(read).join(), read(new Proxy({}, { get: (_, key) => key })));
console.log(keyed(objects[5], "p4"), keyed(objects[5], { toString: () => "p3" }), keyed([7], 0));
// expect: undefined new found,getter new found,4 new found,written new found value inherited missing
// expect: 4 3 7

const callees = [(a) => a, (a, b) => b, function () { return arguments.length; }, Math.abs, String, Math.max.bind(null, 5)];
const call = (f) => f(-1);
for (let i = 0; i < 3000; i++) call(callees[i % 6]);
console.log(...callees.map(call), call(new Proxy(Math.abs, {})), attempt(call, {}), attempt(call, 1), attempt(call, class {}));
// expect: -1 undefined 1 1 -1 5 1 TypeError TypeError TypeError
