// https://tc39.es/ecma262/#sec-array.prototype.findlastindex
function findLastIndex(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "findLastIndex");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if ($call(callback, thisArg, object[index], index, object)) return index;
  }
  return -1;
}
