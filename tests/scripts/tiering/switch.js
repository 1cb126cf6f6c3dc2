// Jump tables compare strictly, and cases that never ran still work.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function table(value) {
  let path = "";
  switch (value) {
    case -1: path += "a";
    case 0: path += "b"; break;
    case 1: return "c";
    default: path += "d";
    case 2: path += "e"; break;
    case 4: path += "f";
  }
  return path;
}
const values = [-1, 0, -0, 1, 2, 3, 4, 0.5 * 4, 1.5, NaN, "1", true, null, 2147483647, -2147483648, 2 ** 32];
hot(table, 1);
console.log(...values.map((value) => table(value)));
// expect: ab b b c e de f e de de de de de de de de
const scaled = hot((value) => table(value * 0.5), 2);
console.log(scaled(8), scaled(3), scaled(-0));
// expect: f de b

function named(value) {
  switch (value) {
    case "ab": return 1;
    case "cd": return 2;
    default: return 3;
  }
}
console.log(hot(named, "cd")(["a", "b"].join("")), named("ax"), named(new String("ab")), named(1n));
// expect: 1 3 3 3
