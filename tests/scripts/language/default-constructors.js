// A default derived constructor forwards any number of arguments, without iterating.
class Base { constructor(...values) { this.count = values.length; this.last = values[values.length - 1]; } }
class Derived extends Base { field = this.count; }
const construct = (count) => Reflect.construct(Derived, Array.from({ length: count }, (_, index) => index));
console.log([0, 1, 4, 5, 300].map(construct).map((made) => `${made.field}:${made.last}`).join(" "));
// expect: 0:undefined 1:0 4:3 5:4 300:299
