// A function makes its objects and errors in its own realm, whoever's compiled code calls it.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const other = $262.createRealm().global;
const make = other.eval("(function (a) { return [{ a }, () => a, arguments, this]; })");
const made = hot((a) => make(a), 1)(1);
console.log(made instanceof other.Array, made.slice(0, 3).every((each) => each instanceof other.Object), made[3] === other);
// expect: true true true

const read = other.eval("(function (o) { return o.x.y; })");
function failure(first, second) {
  try {
    return read(first) + second.x.y;
  } catch (error) {
    return error instanceof TypeError ? "own" : error instanceof other.TypeError && "other";
  }
}
const whole = { x: { y: 1 } };
hot(failure, whole, whole);
console.log(failure({}, whole), failure(whole, {}), hot(() => new other.Array())() instanceof other.Array);
// expect: other own true
