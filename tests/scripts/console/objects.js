console.log("text", ["it's", 'both \' and "', "tab\t\x01\ud800"], -0, 10n, Symbol("s"), null, undefined);
// expect: text [ "it's", `both ' and "`, 'tab\t\x01\ud800' ] -0 10n Symbol(s) null undefined
console.log({}, [], { a: 1, "b-c": 2, 3: 0, [Symbol("s")]: 4 });
// expect: {} [] { '3': 0, a: 1, 'b-c': 2, Symbol(s): 4 }
console.log({ a: { b: { c: { d: 1 }, e: [1], f: {} } } }); // expect: { a: { b: { c: [Object], e: [Array], f: {} } } }
console.log([1, , , 4], Object.assign([1], { extra: true }), Array(5));
// expect: [ 1, <2 empty items>, 4 ] [ 1, extra: true ] [ <5 empty items> ]
console.log({ get a() {}, set b(_) {}, get c() {}, set c(_) {} });
// expect: { a: [Getter], b: [Setter], c: [Getter/Setter] }
class Point {
  x = 1;
}
console.log(new Point(), Object.create(null), Math);
// expect: Point { x: 1 } [Object: null prototype] {} Object [Math] {}
console.log(Point, class extends Point {}, function named() {}, () => {}, async function* both() {});
// expect: [class Point] [class (anonymous) extends Point] [Function: named] [Function (anonymous)] [AsyncGeneratorFunction: both]
console.log(Object.assign(function f() {}, { a: 1 }), new Number(1), new String("ab"), Object(Symbol("s")));
// expect: [Function: f] { a: 1 } [Number: 1] [String: 'ab'] [Symbol: Symbol(s)]
console.log(new Date(0), new Date(NaN), /a\/b/gi, new WeakSet());
// expect: 1970-01-01T00:00:00.000Z Invalid Date /a\/b/gi WeakSet { <items unknown> }
console.log(new Map([["a", { b: 1 }]]), new Set([1, "a"]), new Map(), new (class Bag extends Set {})());
// expect: Map(1) { 'a' => { b: 1 } } Set(2) { 1, 'a' } Map(0) {} Bag(0) [Set] {}
console.log(new Uint8Array([1, 2]), new Float64Array(0), new (class List extends Array {})(2));
// expect: Uint8Array(2) [ 1, 2 ] Float64Array(0) [] List(2) [ <2 empty items> ]
console.log(new Uint8Array([1, 255]).buffer); // expect: ArrayBuffer { [Uint8Contents]: <01 ff>, [byteLength]: 2 }
console.log(Promise.resolve(1), new Promise(() => {}), (function* () {})());
// expect: Promise { 1 } Promise { <pending> } Object [Generator] {}
const loop = { list: [] };
loop.list.push(loop);
console.log(loop); // expect: <ref *1> { list: [ [Circular *1] ] }
const error = new TypeError("bad", { cause: 1 });
error.stack = "TypeError: bad";
error.code = "E1";
console.log(error); // expect: [TypeError: bad] { code: 'E1', [cause]: 1 }
