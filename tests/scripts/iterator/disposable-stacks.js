const log = [];
const stack = new AsyncDisposableStack();
stack.adopt({ name: "first" }, async ({ name }) => log.push(name));
stack.defer(() => Promise.reject("later"));
stack.use({
  [Symbol.dispose]() {
    throw "earlier";
  },
});

stack.move().disposeAsync().catch(({ error, suppressed }) => console.log(error, suppressed, log.join()));
console.log(stack.disposed); // expect: true
// expect: later earlier first
