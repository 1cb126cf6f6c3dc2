// The body of Array.fromAsync.
async function collectAsync(custom, items, callback, thisArg) {
  if (callback !== undefined && !$isCallable(callback)) $throwNotCallable(callback);
  let key = $asyncIteratorKey;
  let method = $iterationMethod(items, key);
  if (method === undefined) {
    key = $iteratorKey;
    method = $iterationMethod(items, key);
  }
  let result;
  let index = 0;
  if (method === undefined) {
    const object = $isObject(items) ? items : $arrayReceiver(items, "fromAsync");
    const length = $arrayLength(object.length);
    result = custom === undefined ? $arrayToFill(length) : new custom(length);
    for (; index < length; index++) {
      const value = await object[index];
      $define(result, index, callback === undefined ? value : await $call(callback, thisArg, value, index));
    }
  } else {
    result = custom === undefined ? [] : new custom();
    for await (const value of $iterableThrough(items, key, method)) {
      $define(result, index, callback === undefined ? value : await $call(callback, thisArg, value, index));
      index++;
    }
  }
  result.length = index;
  return result;
}
