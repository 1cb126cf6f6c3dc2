// Shared shapes, dictionaries and objects with elements list their keys in the same order.
const symbol = Symbol("s");
class Private { #field = 1; [symbol] = 2; visible = 3; }
const order = [];
Object.assign(new Proxy({}, { set: (_, key) => order.push(String(key)) }), new Private());
console.log(order.join());

const dictionary = { z: 1, gone: 2, y: 3, [symbol]: 4 };
delete dictionary.gone;
Object.defineProperty(dictionary, "hidden", { value: 5 });
console.log(Object.keys(dictionary).join());
dictionary[7] = dictionary[2] = 0;
console.log(Object.keys(dictionary).join(), Object.keys(Object.assign([, 1], { x: 1 })).join(), Object.keys("ab").join());

// The array is a copy of the keys that the shape caches.
Object.keys({ p: 1, q: 2 }).reverse();
console.log(Object.keys({ p: 1, q: 2 }).join());

// expect: visible,Symbol(s)
// expect: z,y
// expect: 2,7,z,y 1,x 0,1
// expect: p,q
