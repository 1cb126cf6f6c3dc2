// Natives that call each other without end run out of stack, not into a crash.
const overflows = (run) => { try { run(); } catch (error) { console.log(error.name, typeof error.stack); } };

const target = {};
Object.setPrototypeOf(target, new Proxy(target, {}));
overflows(() => target.missing);

const cyclic = new Error();
cyclic.message = cyclic;
overflows(() => String(cyclic));

// expect: RangeError string
// expect: RangeError string
