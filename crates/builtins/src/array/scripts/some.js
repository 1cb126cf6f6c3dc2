// https://tc39.es/ecma262/#sec-array.prototype.some
function some(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "some");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object && $call(callback, thisArg, object[index], index, object)) return true;
  }
  return false;
}
