// The `arguments` object is made only when the actual arguments cannot serve a use.
function pick(a) { return arguments[a]; }
console.log(pick(1, "x"), pick(2, "x"), pick("length", 0, 0), pick("callee") === pick); // expect: x undefined 3 true

function forward(a, b) { return target.apply(null, arguments) + " " + a + " " + arguments[1] + " " + arguments.length; }
var target = (a, b, c) => a + b + c;
console.log(forward(1, 2, 3)); // expect: 6 1 2 3

target = { apply(receiver, leaked) { leaked[0] = "a"; leaked[1] = "b"; leaked.length = 9; return "own"; } };
console.log(forward(1, 2, 3)); // expect: own a b 9

function aliased(a) { a = "new"; return arguments[0]; }
function strict(a) { "use strict"; a = "new"; return arguments[0]; }
console.log(aliased("old"), strict("old"), aliased()); // expect: new old undefined
