// https://tc39.es/ecma262/#sec-array.prototype.reduceright
function reduceRight(callback, result = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "reduceRight");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  let index = length - 1;
  if ($argumentCount() < 2) {
    while (index >= 0 && !(index in object)) index--;
    if (index < 0) $throwEmptyReduce();
    result = object[index--];
  }
  for (; index >= 0; index--) {
    if (index in object) result = callback(result, object[index], index, object);
  }
  return result;
}
