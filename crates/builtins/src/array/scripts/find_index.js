// https://tc39.es/ecma262/#sec-array.prototype.findindex
function findIndex(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "findIndex");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if ($call(callback, thisArg, object[index], index, object)) return index;
  }
  return -1;
}
