// Shows that time grows with the number of items, and no faster: `tack --script benches/scaling.js [NAME]`.
// Each workload runs at two sizes a factor of ten apart. A ratio near 10 is linear, and one near 100 is quadratic.
// Cache misses and collections take linear workloads above 10. NAME picks the workloads whose name contains it.
"use strict";

const SMALL = 100_000;
const LARGE = 1_000_000;
const ROUNDS = 3;

function count(n, holds) {
  let total = 0;
  for (let i = 0; i < n; i++) if (holds(i)) total++;
  return total;
}

// Each workload handles `n` items and returns (a promise of) the number that came out right, which must be `n`.
const WORKLOADS = {
  "append to and index a non-ASCII string"(n) {
    let text = "";
    return count(n, (i) => {
      text += i % 2 ? "λ" : "é";
      return text[i] === (i % 2 ? "λ" : "é");
    });
  },
  "prepend to and index a string"(n) {
    let text = "";
    return count(n, (i) => {
      text = (i % 2 ? "λ" : "a") + text;
      return text[0] === (i % 2 ? "λ" : "a");
    });
  },
  "slice from the front of a string"(n) {
    let rest = "λé".repeat(n);
    return count(n, () => {
      const first = rest[0];
      rest = rest.slice(2);
      return first === "λ";
    });
  },
  "global regexp loop"(n) {
    const text = "λέξη 42 ".repeat(n);
    const pattern = /\d+/g;
    return count(n, () => pattern.exec(text)[0] === "42");
  },
  "sticky regexp loop"(n) {
    const text = "λέξη ".repeat(n);
    const number = /\d+/y;
    const word = /\p{L}+ /uy;
    return count(n, () => {
      number.lastIndex = word.lastIndex;
      return !number.test(text) && word.test(text);
    });
  },
  "shift as a queue"(n) {
    const queue = Array.from({ length: n }, (_, i) => i);
    return count(n, (i) => queue.push(i) && queue.shift() === i);
  },
  "unshift"(n) {
    const list = [];
    for (let i = 0; i < n; i++) list.unshift(i);
    return count(n, (i) => list[i] === n - 1 - i);
  },
  "Map as an LRU cache"(n) {
    const capacity = n / 10;
    const cache = new Map();
    for (let key = -capacity; key < 0; key++) cache.set(key, key);
    return count(n, (i) => {
      const oldest = cache.keys().next().value;
      cache.delete(oldest);
      cache.set(i, i);
      return oldest === i - capacity;
    });
  },
  "object as a hash table with deletes"(n) {
    const table = {};
    for (let i = 0; i < n; i++) table["key" + i] = i;
    return count(n, (i) => {
      table["new" + i] = i;
      return table["key" + i] === i && delete table["key" + i];
    });
  },
  "Object.keys of a dictionary"(n) {
    const table = {};
    for (let i = 0; i < n; i++) table["key" + i] = i;
    const keys = Object.keys(table);
    return count(n, (i) => table[keys[i]] === i);
  },
  "Set of strings"(n) {
    const seen = new Set();
    for (let i = 0; i < n; i++) seen.add("/usr/share/" + i);
    return count(n, (i) => seen.has("/usr/share/" + i));
  },
  "fill an array backwards"(n) {
    const list = [];
    for (let i = n - 1; i >= 0; i--) list[i] = i;
    return count(n, (i) => list[i] === i);
  },
  "sparse array"(n) {
    const list = [];
    for (let i = 0; i < n; i++) list[i * 500] = i;
    return count(n, (i) => list[i * 500] === i);
  },
  "object as a queue"(n) {
    const pending = {};
    return count(n, (i) => {
      pending[i] = true;
      delete pending[i - 1];
      return i % 100 > 0 || Object.keys(pending).length === 1;
    });
  },
  "sort sorted input"(n) {
    const list = Array.from({ length: n }, (_, i) => i).sort((a, b) => a - b);
    return count(n, (i) => list[i] === i);
  },
  "closures that stay alive"(n) {
    const closures = Array.from({ length: n }, (_, i) => () => i);
    return count(n, (i) => closures[i]() === i);
  },
  "chain of WeakMap entries"(n) {
    // Each key is alive only through the entry that was added after it, the worst order for a collector.
    const next = new WeakMap();
    let key = {};
    for (let i = 0; i < n; i++) {
      const previous = key;
      next.set((key = {}), previous);
    }
    globalThis.gc?.();
    return count(n, () => (key = next.get(key)));
  },
  "promise chain"(n) {
    let chain = Promise.resolve(0);
    for (let i = 0; i < n; i++) chain = chain.then((total) => total + 1);
    return chain;
  },
  "nested promise chain"(n) {
    const step = (i) => (i < n ? Promise.resolve(i + 1).then(step) : i);
    return step(0);
  },
  "JSON"(n) {
    const records = Array.from({ length: n }, (_, id) => ({ id, name: "λ" + id }));
    const copy = JSON.parse(JSON.stringify(records));
    return count(n, (i) => copy[i].id === i && copy[i].name === records[i].name);
  },
};

async function bestTime(name, n) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const right = await WORKLOADS[name](n);
    best = Math.min(best, performance.now() - start);
    if (right !== n) throw new Error(`${name}: ${right} of ${n} items are right`);
  }
  return best;
}

function printRow(name, ...cells) {
  console.log(name.padEnd(40) + cells.map((cell) => cell.padStart(16)).join(""));
}

async function main(filter = "") {
  printRow("workload", `${SMALL} items`, `${LARGE} items`, "ratio");
  for (const name of Object.keys(WORKLOADS).filter((name) => name.includes(filter))) {
    const small = await bestTime(name, SMALL);
    const large = await bestTime(name, LARGE);
    printRow(name, `${small.toFixed(1)} ms`, `${large.toFixed(1)} ms`, (large / small).toFixed(1));
  }
}

main(globalThis.scriptArgs?.[1]);
