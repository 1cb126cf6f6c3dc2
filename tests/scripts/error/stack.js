// Natives and built-in scripts look alike in a trace, and the constructors of errors are left out.
const show = (error) => console.log(error.stack.replace(/\n +at /g, " < ").replace(/[^ (]+:(\d+):\d+/g, "$1"));
function visit() { show(new RangeError("outer")); }
[1].forEach(visit);
JSON.parse("1", () => visit.call());

class Custom extends Error { name = "Custom"; }
class Thrower { constructor() { show(new Custom("sub")); } }
new Thrower();

Error.stackTraceLimit = 1;
try { (function inner() { null.x; })(); } catch (error) { show(error); }
Error.stackTraceLimit = undefined;
console.log(new Error().stack);

const replaced = new Error();
replaced.stack = "mine";
console.log(replaced.stack, Object.keys(replaced).length);

// expect: RangeError: outer < visit (3) < Array.forEach (<anonymous>) < 4
// expect: RangeError: outer < visit (3) < 5 < JSON.parse (<anonymous>) < 5
// expect: Custom: sub < new Thrower (8) < 9
// expect: TypeError: Cannot read properties of null (reading 'x') < inner (12)
// expect: undefined
// expect: mine 0
