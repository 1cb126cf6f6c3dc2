// Objects that compiled code makes, or avoids making, are whole when an exit or another name needs them.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function point(a, b) {
  const p = { x: a, y: [a, b] };
  p.x += b;
  p.z = p.y[1] * 2;
  return p.x + p.z;
}
hot(point, 1, 2);
console.log(point(1, 2), point(2147483647, 1), point("a", 2));
// expect: 7 2147483650 a24

let escaped;
function escapesRarely(a, escapes) {
  const inner = { a }, outer = { first: inner, second: inner };
  inner.self = outer;
  if (escapes) escaped = outer;
  inner.a++;
  return outer.second.a;
}
console.log(hot(escapesRarely, 1, false)(5, true), escaped.first === escaped.second, escaped.first.self.first.a);
// expect: 6 true 6

function previous(count) {
  let last = { value: -1 }, sum = 0;
  for (let i = 0; i < count; i++) {
    const next = { value: i };
    last.value += 100;
    sum += next.value + last.value;
    last = next;
  }
  return sum;
}
console.log(hot(previous, 3)(5));
// expect: 515

let effects = 0;
const once = hot((a) => ({ first: effects++, second: a + 1, third: effects++ }), 1);
effects = 0;
console.log(JSON.stringify(once("x")), effects);
// expect: {"first":0,"second":"x1","third":1} 2

const literal = hot((a, b) => [a, b], 1, 2), first = hot((array) => array[0] + 1, [1]);
console.log(first(literal(0.5, 1)), first(literal("s", 1)), 1 in hot((a) => [a, , a], 1)(1));
// expect: 1.5 s1 false
