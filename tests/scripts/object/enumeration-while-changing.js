// A shape serves as the list of keys, but getters and setters can change the object on the way.
const show = (value) => console.log(JSON.stringify(value));
const changing = (change) => ({ a: 1, get b() { change(this); return 2; }, c: 3, d: 4 });
show(Object.entries(changing((object) => delete object.c)));
show(Object.values(changing((object) => { object.c = 30; object.e = 5; })));
show(Object.values(changing((object) => Object.defineProperty(object, "d", { enumerable: false }))));

const hidden = changing((object) => Object.defineProperty(object, "c", { enumerable: true }));
Object.defineProperty(hidden, "c", { enumerable: false });
show(Object.values(hidden));

const source = { a: 1, b: 2, c: 3 };
show(Object.assign({ set a(value) { delete source.b; } }, source));

// expect: [["a",1],["b",2],["d",4]]
// expect: [1,2,30,4]
// expect: [1,2,3]
// expect: [1,2,3,4]
// expect: {"c":3}
