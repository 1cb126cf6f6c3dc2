// Captured variables may also be kept in a register, and their dead zone is checked only where it can matter.
function attempt(action) {
  try { return action(); } catch (error) { return error.name; }
}

(function () {
  let count = 0;
  const read = () => count;
  count += 2;
  count++;
  console.log(count, read()); // expect: 3 3

  const closures = [];
  for (let i = 0; i < 3; i++) closures.push(() => i);
  for (let i = 0; i < 4; i++) closures.push(() => i++), i++;
  console.log(closures.map((closure) => closure()).join()); // expect: 0,1,2,1,3

  const early = () => () => late;
  console.log(attempt(early())); // expect: ReferenceError
  const late = "set";
  console.log(attempt(early())); // expect: set

  for (const entry of [0, 1]) {
    switch (entry) {
      case 0: let skipped = "declared";
      case 1: console.log(attempt(() => skipped));
    }
  }
  // expect: declared
  // expect: ReferenceError
})();
