// Typed arrays convert what they store, and lose their elements when the buffer shrinks or is detached.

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

const values = [300, -1, 2.5, 3.5, NaN, 2 ** 31, 2 ** 32 + 5, -0, 1e30, "7", undefined];
for (const Type of [Int8Array, Uint8ClampedArray, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]) {
  const array = new Type(1);
  const roundTrip = hot(new Function("a", "v", `a[0] = v; return a[0] // ${Type.name}`), array, 1);
  console.log(...values.map((value) => roundTrip(array, value)));
}
// expect: 44 -1 2 3 0 0 5 0 0 7 0
// expect: 255 0 2 4 0 255 255 0 255 7 0
// expect: 300 65535 2 3 0 0 5 0 0 7 0
// expect: 300 -1 2 3 0 -2147483648 5 0 0 7 0
// expect: 300 4294967295 2 3 0 2147483648 5 0 0 7 0
// expect: 300 -1 2.5 3.5 NaN 2147483648 4294967296 -0 1.0000000150474662e+30 7 NaN
// expect: 300 -1 2.5 3.5 NaN 2147483648 4294967301 -0 1e+30 7 NaN

const big = hot((a, v) => ((a[0] = v), a[0]), new BigInt64Array(1), 1n);
console.log(big(new BigInt64Array(1), 2n ** 63n), attempt(big, new BigInt64Array(1), 1));
// expect: -9223372036854775808n TypeError
const oddNaN = new Float64Array(new Int32Array([-1, -1]).buffer);
console.log(hot((a) => [a[0]], new Float64Array(1))(oddNaN)[0], hot((a) => a[0] + 1, new Float32Array(1))(new Float32Array(oddNaN.buffer)));
// expect: NaN NaN

function around(array, action) {
  const before = array[3];
  action(array.buffer);
  array[3] = 9;
  return `${before} ${array[3]} ${array.length} ${3 in array}`;
}
const resizable = () => new ArrayBuffer(16, { maxByteLength: 64 });
for (let i = 0; i < 2000; i++) around(new Int32Array(i & 1 ? 2 : 4), () => {});
console.log(around(new Int32Array(4), (buffer) => buffer.transfer()));
console.log(around(new Int32Array(resizable()), (buffer) => buffer.resize(8)));
console.log(around(new Int32Array(resizable(), 0, 4), (buffer) => buffer.resize(15)));
console.log(around(new Int32Array(resizable(), 8), (buffer) => buffer.resize(64)));
console.log(around(new Int32Array(new SharedArrayBuffer(8, { maxByteLength: 64 })), (buffer) => buffer.grow(32)));
// expect: 0 undefined 0 false
// expect: 0 undefined 2 false
// expect: 0 undefined 0 false
// expect: undefined 9 14 true
// expect: undefined 9 8 true

const length = hot((a) => a.length, new Int32Array(2));
const shared = new Int32Array(new SharedArrayBuffer(8, { maxByteLength: 64 }));
console.log(length(shared), (shared.buffer.grow(16), length(shared)), length(new Int32Array(0)));
console.log(attempt(length, Object.create(Int32Array.prototype)), length(Object.defineProperty(new Int32Array(1), "length", { value: 5 })));
// expect: 2 4 0
// expect: TypeError 5
const victim = new Int32Array(1), store = hot((a, v) => ((a[0] = v), a[0]), victim, 1);
console.log(store(victim, { valueOf: () => (victim.buffer.transfer(), 1) }));
// expect: undefined
