// Captured variables, a scope for each iteration, and functions that get a second closure.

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

function collect(step) {
  const readers = [];
  for (let i = 0; readers.length < 3; i += step) readers.push(() => i);
  return readers.map((read) => read()).join();
}
console.log(hot(collect, 1)(2 ** 30), collect("s"));
// expect: 0,1073741824,2147483648 0,0s,0ss

const adder = (amount) => (value) => value + amount;
const first = hot(adder(1), 1), apply = hot((f) => f(1), first);
console.log(adder(10)(1), apply(adder("s")), first(1));
// expect: 11 1s 2

function counter(step) {
  let count = 0;
  const add = () => (count += step);
  add();
  add();
  return count + add();
}
console.log(hot(counter, 1)(2 ** 30), counter(0.5));
// expect: 5368709120 2.5

function early(isEarly) {
  const read = () => late;
  if (isEarly) return read();
  const late = 1;
  return read();
}
console.log(attempt(hot(early, false), true));
// expect: ReferenceError

function reassigned() {
  const read = () => value, results = [];
  for (let i = 1; i < 3; i++) {
    var value = i;
    results.push(hot(read)());
  }
  return results.join();
}
function evaluated(value) {
  const read = hot(() => value);
  eval("value = 2");
  return read();
}
function throughArguments(value) {
  const read = hot(() => value);
  arguments[0] = 2;
  return read();
}
console.log(reassigned(), evaluated(1), throughArguments(1));
// expect: 1,2 2 2
