// https://tc39.es/ecma262/#sec-array.prototype.flatmap
function flatMap(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "flatMap");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  const species = $arraySpecies(object);
  const result = species === undefined ? [] : new species(0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (index in object) {
      const mapped = $call(callback, thisArg, object[index], index, object);
      if ($isObject(mapped)) count = $pushFlattened(result, count, mapped);
      else $define(result, count++, mapped);
    }
  }
  return result;
}
