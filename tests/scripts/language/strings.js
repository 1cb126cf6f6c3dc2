let text = "";
for (let i = 0; i < 4000; i++) text += i === 3500 ? "\u03c0" : String.fromCharCode(97 + (i % 26));
function checksum(string) {
  let sum = 0;
  for (let i = 0; i < string.length; i++) sum = (sum * 33 + string.charCodeAt(i)) % 1000003;
  return sum;
}
console.log(text.length, checksum(text.slice(0, 3500)), checksum(text), text[3500], text[4000]);
// expect: 4000 908406 618750 π undefined

const label = (value) => `<${value}>`;
let length = 0;
for (let i = 0; i < 3000; i++) length += label(i).length;
console.log(length, label(null), label(-0), label({ toString: () => "text", valueOf: () => 1 }));
// expect: 16890 <null> <0> <text>

// Strings that were built in different ways are equal, also as keys.
const counts = { ab: 0 };
for (let i = 0; i < 3000; i++) {
  const key = i & 1 ? "a" + "xb".slice(1) : "\u03c0ab".substring(1);
  if (key === "ab") counts[key]++;
}
console.log(counts); // expect: { ab: 3000 }

const site = () => ((strings) => strings)`a${0}\n`;
console.log(site() === site(), site().raw, [..."a\u{1f600}"].length); // expect: true [ 'a', '\\n' ] 2
