// https://tc39.es/ecma262/#sec-array.from
function from(items, callback = undefined, thisArg = undefined) {
  if (callback === undefined) return $arrayFrom(this, items);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  const custom = $customArrayConstructor(this);
  // No script can tell when a plain array's method is looked up, so that is left to the loop.
  const isPlain = custom === undefined && $isPlainArray(items);
  const method = isPlain ? null : $iterationMethod(items, $iteratorKey);
  let result;
  let index = 0;
  if (method === undefined) {
    const object = $isObject(items) ? items : $arrayReceiver(items, "from");
    const length = $arrayLength(object.length);
    result = custom === undefined ? $arrayToFill(length) : new custom(length);
    for (; index < length; index++) $define(result, index, $call(callback, thisArg, object[index], index));
  } else {
    result = custom === undefined ? [] : new custom();
    for (const value of isPlain ? items : $iterableThrough(items, $iteratorKey, method)) {
      $define(result, index, $call(callback, thisArg, value, index));
      index++;
    }
  }
  if (custom !== undefined) result.length = index;
  return result;
}
