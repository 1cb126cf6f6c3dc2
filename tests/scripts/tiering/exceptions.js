// Exceptions cross inlined frames, whether or not their handlers have run before.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function attempt(f, ...args) {
  try {
    return f(...args);
  } catch (error) {
    return error.name ?? error;
  }
}

let trail = "";
function inner(value) {
  if (value < 0) throw value;
  return value.toFixed === undefined ? value.x.y : value + 1;
}
function middle(value) {
  let stage = 1;
  try {
    stage = 2;
    stage = inner(value);
    return stage;
  } finally {
    trail = `finally ${stage}`;
  }
}
function outer(value) {
  let result = value * 2;
  try {
    result = middle(value);
  } catch (error) {
    return `${error.name ?? error} ${result} ${trail}`;
  }
  return `${result} ${trail}`;
}
hot(outer, 1);
console.log(outer(-1), "|", outer("3"), "|", outer(0.5));
for (let i = 0; i < 4000; i++) outer(i % 3 ? 1 : -1);
console.log(outer(-2), "|", outer("3"), "|", outer(-0.5));
// expect: -1 -2 finally 2 | TypeError 6 finally 2 | 1.5 finally 1.5
// expect: -2 -4 finally 2 | TypeError 6 finally 2 | -0.5 -1 finally 2

function overrides(count) {
  for (let i = 0; ; i++) {
    try {
      if (i === count) return "returned";
      inner(-1);
    } finally {
      if (i < 3) continue;
      if (count > 3) return `overridden ${i}`;
    }
  }
}
console.log(hot(overrides, 3)(3), overrides(5), attempt(overrides, 1));
// expect: returned overridden 3 -1

function thrower(value) { if (value) return new Error().stack; }
function caller(value) { return thrower(value); }
console.log(/thrower[^]*caller/.test(hot((value) => caller(value), 0)(1)));
// expect: true
