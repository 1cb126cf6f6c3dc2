// A variable is used in place as an operand, and as a destination, only where that cannot be told.
(function () {
  let a = 1;
  console.log(a + (a = 10), a); // expect: 11 10
  a += a++ + a;
  console.log(a); // expect: 31
  a = a++;
  console.log(a); // expect: 31

  let list = [0, 0], other = [5, 5], index = 0;
  const first = list;
  list[index] = ((list = other), (index = 1), 7);
  console.log(first.join(), other.join()); // expect: 7,0 5,5

  let join = (...values) => values.join();
  console.log(join(a, (a = 2), a, (join = null))); // expect: 31,2,2,

  let pair = [1, 2], second;
  [pair, second] = pair;
  console.log(pair, second); // expect: 1 2

  let kept = "old";
  const fail = () => { throw 0; };
  for (const assign of [0, 1, 2]) {
    try {
      if (assign === 0) kept = assign || fail();
      if (assign === 1) kept = { a: 1, [fail()]: 2 };
      if (assign === 2) kept = [1, ...fail()];
    } catch {}
  }
  console.log(kept); // expect: old

  let subject = 1;
  switch (subject) {
    case (subject = 2): console.log("changed"); break;
    case 1: console.log("original"); // expect: original
  }
})();
