// https://tc39.es/ecma262/#sec-array.fromasync
// A built-in method inherits from Function.prototype, so this cannot be the async function itself.
function fromAsync(items, callback = undefined, thisArg = undefined) {
  return $collectAsync($customArrayConstructor(this), items, callback, thisArg);
}
