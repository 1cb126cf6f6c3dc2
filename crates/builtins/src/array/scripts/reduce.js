// https://tc39.es/ecma262/#sec-array.prototype.reduce
function reduce(callback, result = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "reduce");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  let index = 0;
  if ($argumentCount() < 2) {
    while (index < length && !(index in object)) index++;
    if (index >= length) $throwEmptyReduce();
    result = object[index++];
  }
  for (; index < length; index++) {
    if (index in object) result = callback(result, object[index], index, object);
  }
  return result;
}
