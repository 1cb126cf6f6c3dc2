// Generators and async functions resume in compiled code with all that they held.

function hot(f, ...args) {
  for (let i = 0; i < 2000; i++) f(...args);
  return f;
}

function* running(step) {
  let total = 0;
  try {
    for (let i = 0; i < 3; i++) total += step + ((yield total) ?? 0);
  } catch (error) {
    yield `caught ${error} ${total}`;
  } finally {
    yield `finally ${total} ${this.name} ${arguments.length}`;
  }
}
const owner = { name: "owner", running };
const drain = hot((step) => [...owner.running(step)].join(), 1);
console.log(drain(2 ** 30), "|", drain(0.5));
// expect: 0,1073741824,2147483648,finally 3221225472 owner 1 | 0,0.5,1,finally 1.5 owner 1
for (const method of ["next", "throw", "return"]) {
  const generator = owner.running(1, 2);
  generator.next();
  generator.next();
  console.log(generator[method]("x").value, generator.next().value);
}
// expect: 11x finally 11x1 owner 2
// expect: caught x 1 finally 1 owner 2
// expect: finally 1 owner 2 x

function* delegating(step) { return yield* owner.running(step); }
console.log(hot((step) => [...delegating(step)].join(), 1)("s"));
// expect: 0,0s0,0s0s0,finally 0s0s0s0 owner 1

async function add(a, b) {
  const doubled = a * 2;
  try {
    return doubled + (await b);
  } catch (error) {
    return `${error} ${doubled}`;
  }
}
async function* countTo(limit) {
  for (let i = 0; i < limit; i++) yield i < limit - 1 ? i : 0.5;
}
(async () => {
  let total = 0;
  for await (const value of countTo(3000)) total += await add(value, 1);
  console.log(total, await add(2 ** 30, "s"), await add(0.25, Promise.reject("rejected")));
})();
// expect: 8994003 2147483648s rejected 0.5
