// Each value is reachable only through the entry before it, while dead entries come and go.
const links = new WeakMap();
const head = {};
let key = head;
for (let index = 0; index < 300; index++) {
  links.set({}, [index]);
  links.set(key, (key = { index }));
}
key = undefined;
let total = 0;
for (let link = links.get(head); link; link = links.get(link)) total += link.index;
console.log(total);

// expect: 44850
