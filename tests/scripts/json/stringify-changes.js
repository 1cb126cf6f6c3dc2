// Script code that runs in the middle of an object takes the serializer off its fast path.
const changing = { a: { toJSON: () => (delete changing.b, (changing.c = 30), (changing.d = 4), 1) }, b: 2, c: 3 };
console.log(JSON.stringify(changing));
const shrinking = [{ get x() { return (shrinking.length = 1); } }, 2];
console.log(JSON.stringify(shrinking));
Array.prototype.toJSON = () => "array";
console.log(JSON.stringify({ list: [] }));
delete Array.prototype.toJSON;
console.log(JSON.stringify({ list: [], skipped: undefined, text: 'é"\n\u0001€\ud800😀 and a longer tail\\' }));

// A cycle that starts deep down is found too.
const chain = [{}];
for (let depth = 0; depth < 40; depth++) chain.push((chain[depth].next = {}));
console.log(JSON.stringify([chain[0], chain[0]]).length);
chain[40].next = chain[36];
try {
  JSON.stringify(chain[0]);
} catch (error) {
  console.log(error.name);
}

// expect: {"a":1,"c":30}
// expect: [{"x":1},null]
// expect: {"list":"array"}
// expect: {"list":[],"text":"é\"\n\u0001€\ud800😀 and a longer tail\\"}
// expect: 727
// expect: TypeError
