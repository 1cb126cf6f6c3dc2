function classify(value) {
  let path = "";
  switch (value) {
    case 0:
      path += "a";
    case 1:
      path += "b";
      break;
    default:
      path += "c";
    case 2:
    case 3:
      path += "d";
  }
  return path;
}
let length = 0;
for (let i = 0; i < 4000; i++) length += classify(i % 5).length;
console.log(length, classify(-0), classify("1"), classify(1.5), classify(4 / 2)); // expect: 5600 ab cd cd d

let primes = 0;
candidates: for (let n = 2; ; n++) {
  for (let divisor = 2; divisor * divisor <= n; divisor++) {
    if (n > 3000) break candidates;
    if (n % divisor === 0) continue candidates;
  }
  primes++;
}
console.log(primes); // expect: 430

let steps = 0;
for (let start = 1; start < 200; start++) {
  let n = start;
  do {
    n = n % 2 ? 3 * n + 1 : n / 2;
    steps++;
  } while (n !== 1);
}
console.log(steps); // expect: 8395

function depthOf(node) {
  return node?.child?.depth ?? (node && "leaf") ?? "none";
}
for (let i = 0; i < 3000; i++) depthOf({ child: { depth: i } });
console.log(depthOf({ child: { depth: 0 } }), depthOf({}), depthOf(null), depthOf(0)); // expect: 0 leaf none 0
