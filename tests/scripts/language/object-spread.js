// Spreading a plain object copies its shape; anything else goes property by property.
const plain = { a: 1, b: 2 };
const copy = { ...plain, c: 3 };
copy.a = 9;
console.log(JSON.stringify([plain, copy])); // expect: [{"a":1,"b":2},{"a":9,"b":2,"c":3}]

const thawed = { ...Object.freeze({ a: 1 }) };
thawed.a = thawed.b = 2;
console.log(JSON.stringify(thawed)); // expect: {"a":2,"b":2}

class Secret { #hidden = 1; shown = 2; static has = (object) => #hidden in object; }
const exposed = { ...new Secret() };
console.log(Secret.has(exposed), exposed instanceof Secret, exposed.shown); // expect: false false 2

const { a, ...rest } = { a: 1, get b() { return "read"; }, 0: "index" };
console.log(JSON.stringify(rest)); // expect: {"0":"index","b":"read"}

const withHome = { ...plain, parent() { return super.toString === Object.prototype.toString; } };
console.log(withHome.parent(), Object.getPrototypeOf({ __proto__: null, ...plain })); // expect: true null
