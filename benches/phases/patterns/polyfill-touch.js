// A polyfill probes Symbol.species and RegExp.prototype once and puts both back. The clean twin never loads it.
const numbers = Array.from({ length: 200 }, (_, i) => i), labels = numbers.slice(0, 20).map((n) => `item-${n}`);
const digits = /\d+/;
function work() {
  let sum = numbers.map((n) => n + 1).filter((n) => n & 1).slice(10).length;
  for (let i = 0; i < labels.length; i++) if (digits.test(labels[i])) sum += labels[i].replace(digits, "#").length;
  return sum;
}
function probe(owner, key, replacement, use) {
  const original = Object.getOwnPropertyDescriptor(owner, key);
  Object.defineProperty(owner, key, replacement);
  use();
  Object.defineProperty(owner, key, original);
}
let isLoaded = false;
function loadPolyfill() {
  isLoaded = true;
  const exec = RegExp.prototype.exec;
  probe(Array, Symbol.species, { get() { return this; } }, () => [1].slice());
  probe(RegExp.prototype, "exec", { value(text) { return exec.call(this, text); } }, () => "a".replace(/a/, "b"));
}
var scenario = { history: [work, () => { if (!isLoaded) loadPolyfill(); return work(); }], steady: work };
