// A NaN from a buffer can have any bits. It must still be NaN once it is boxed, stored or held by an exit.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

const odd = new Float64Array(new Int32Array([-1, -1, 8, -0x20000]).buffer), plain = new Float64Array([1.5, 2.5]);
function acrossExit(array, index, other) {
  const value = array[index];
  return [other + 1, value][1];
}
hot(acrossExit, plain, 0, 1);
console.log(acrossExit(odd, 0, "s"), acrossExit(odd, 1, "s"), acrossExit(new Float64Array(odd), 1, 1));
// expect: NaN NaN NaN

for (const body of ["a[i]", "a[i] * 2", "Math.abs(a[i])", "Math.max(a[i], 1)", "a[i] % 2", "i > 5 ? 0.5 : a[i]"]) {
  const f = hot(new Function("a", "i", `return { value: ${body} }`), plain, 0);
  console.log(f(odd, 0).value, f(odd, 1).value);
}
// expect: NaN NaN
// expect: NaN NaN
// expect: NaN NaN
// expect: NaN NaN
// expect: NaN NaN
// expect: NaN NaN
