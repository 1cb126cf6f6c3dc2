// Close integer cases share a table, and the others are compared one by one.
function classify(value) {
  switch (value) {
    case 0x2028: return "far";
    case -0: return "zero";
    case 0: case 1: case 2: return "small";
    case "3": return "text";
    default: return "other";
    case 5: return "five";
    case 2: return "repeated";
    case 1.5: return "fraction";
    case -2147483648: return "lowest";
  }
}
console.log([0, -0, 2, 4 / 2, 3, "3", 5, 1.5, "1", 0x2028, -(2 ** 31), NaN].map(classify).join(" "));
// expect: zero zero small small other text five fraction other far lowest other
