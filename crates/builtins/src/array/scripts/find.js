// https://tc39.es/ecma262/#sec-array.prototype.find
function find(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "find");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    const value = object[index];
    if ($call(callback, thisArg, value, index, object)) return value;
  }
}
