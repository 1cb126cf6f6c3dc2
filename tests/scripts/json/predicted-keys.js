// Each object starts like the one before it, and then departs from its keys in another way.
const objects = [
  '{"name":1,"b":2}',
  '{"name":1,"b":2}',
  '{"name":1}',
  '{"name":1,"bb":2}',
  '{"name":1,"bb":2,"c":3}',
  '{"name":1,"bb":2,"name":3}',
  '{"name":1,"7":2,"__proto__":3}',
  '{"name":1,"a\\\\b":2}',
  '{"name":1,"a\\b":2}',
  '{ "name" : {"name":{}} , "é" : [ ] }',
];
for (const suffix of ["", ',"€"']) {
  console.log(JSON.stringify(JSON.parse(`[${objects.join()}${suffix}]`)));
}
const wide = Object.fromEntries(Array.from({ length: 200 }, (_, index) => ["k" + index, index]));
console.log(JSON.stringify(JSON.parse(JSON.stringify(wide))) === JSON.stringify(wide));
console.log(JSON.parse("[0.1,-0,-12,2147483648,1e400,0.30000000000000004,12345678901234567890]").join(" "));

// expect: [{"name":1,"b":2},{"name":1,"b":2},{"name":1},{"name":1,"bb":2},{"name":1,"bb":2,"c":3},{"name":3,"bb":2},{"7":2,"name":1,"__proto__":3},{"name":1,"a\\b":2},{"name":1,"a\b":2},{"name":{"name":{}},"é":[]}]
// expect: [{"name":1,"b":2},{"name":1,"b":2},{"name":1},{"name":1,"bb":2},{"name":1,"bb":2,"c":3},{"name":3,"bb":2},{"7":2,"name":1,"__proto__":3},{"name":1,"a\\b":2},{"name":1,"a\b":2},{"name":{"name":{}},"é":[]},"€"]
// expect: true
// expect: 0.1 0 -12 2147483648 Infinity 0.30000000000000004 12345678901234567000
