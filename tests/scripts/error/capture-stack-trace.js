Error.prepareStackTrace = (_, sites) => sites.map((site) => `${site.getFunctionName()}:${site.getLineNumber()}`).join(" ");
function library(object, top) { Error.captureStackTrace(object, top); return object; }
function user(object, top) { return library(object, top); }

// These objects share a shape, so one cached load must still find the trace of each.
const stacks = new Set();
for (let round = 0; round < 60; round++) stacks.add(user({}, [undefined, library, user][round % 3]).stack);
for (const stack of stacks) console.log(stack);
console.log(user(new Error(), library).stack);

// The hook runs once for each error, and not for the errors that it makes itself.
let calls = 0;
Error.prepareStackTrace = () => `${++calls} ${new TypeError("nested").stack.split("\n")[0]}`;
const error = new Error();
console.log(error.stack, Object.create(error).stack);

// expect: library:2 user:3 null:7
// expect: user:3 null:7
// expect: null:7
// expect: user:3 null:9
// expect: 1 TypeError: nested 1 TypeError: nested
