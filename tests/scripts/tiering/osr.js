// Loops that are entered while they run, and left again when a type changes.

function nested() {
  let sum = 0, step = 1;
  outer: for (let i = 0; i < 30; i++) {
    for (let j = 0; j < 30; j++) {
      for (let k = 0; k < 40; k++) {
        if (i === 20 && k === 7) continue outer;
        sum += step;
      }
      if (i === 25 && j === 3) step = 0.5;
    }
    if (i === 28) step = 2 ** 31;
  }
  return sum;
}
console.log(nested());
// expect: 2576980408887

function guarded() {
  let i = 0, finished = 0, caught = 0;
  try {
    for (; ; i++) {
      try {
        if (i % 9000 === 8999) throw i;
        if (i === 30000) null.x;
      } catch (error) {
        if (error instanceof TypeError) throw error;
        caught += error;
      } finally {
        finished++;
      }
    }
  } catch (error) {
    return [i, finished, caught, error.name, arguments[1]];
  }
}
console.log(...guarded("a", "b"));
// expect: 30000 30001 53997 TypeError b

function Counter() {
  this.count = 0;
  for (let i = 0; i < 30000; i++) this.count += i < 29990 ? 1 : 0.5;
  for (let i = 0; i < 30000; i++);
  return 1;
}
console.log(new Counter().count);
// expect: 29995

var total = 0;
for (var index = 0; index < 30000; index++) total += index < 29998 ? 1 : "!";
console.log(total);
// expect: 29998!!
