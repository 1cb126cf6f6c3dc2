// A RegExp keeps working after the cache has dropped its pattern.
const first = new RegExp("(?<digits>\\d+)px");
first.test("1px");
for (let index = 0; index < 600; index++) new RegExp("p" + index);
console.log(first.exec("width: 12px").groups.digits);
console.log(new RegExp("a", "i").test("A"), new RegExp("a").test("A"));

// expect: 12
// expect: true false
