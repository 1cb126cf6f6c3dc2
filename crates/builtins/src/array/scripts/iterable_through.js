// Lets a loop use an iteration method that has been looked up already.
function iterableThrough(items, key, method) {
  return { __proto__: null, [key]: () => $call(method, items) };
}
