function check(n) {
  if (n % 100 === 99) throw new RangeError(`bad ${n}`);
  return n;
}
let sum = 0;
let caught = 0;
let cleaned = 0;
let message;
for (let i = 0; i < 5000; i++) {
  try {
    sum += check(i);
  } catch (error) {
    caught++;
    message = error.message;
    continue;
  } finally {
    cleaned++;
  }
}
console.log(sum, caught, cleaned, message); // expect: 12370050 50 5000 bad 4999

// A handler sees the values that locals had at the throw.
function progress(object) {
  let stage = 0;
  try {
    stage = 1;
    const inner = object.inner;
    stage = 2.5;
    inner.method();
    stage = "done";
  } catch {}
  return stage;
}
const whole = { inner: { method() {} } };
for (let i = 0; i < 3000; i++) progress(whole);
console.log(progress(whole), progress({}), progress(null)); // expect: done 2.5 1

function overridden(n) {
  try {
    if (n) throw n;
    return "try";
  } finally {
    if (n === 1) return "finally";
  }
}
for (let i = 0; i < 3000; i++) overridden(i & 1);
console.log(overridden(0), overridden(1)); // expect: try finally
try {
  overridden(2);
} catch (thrown) {
  console.log(thrown); // expect: 2
}
