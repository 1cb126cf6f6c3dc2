// https://tc39.es/ecma262/#sec-array.prototype.filter
function filter(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "filter");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  const species = $arraySpecies(object);
  const result = species === undefined ? [] : new species(0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (index in object) {
      const value = object[index];
      if ($call(callback, thisArg, value, index, object)) $define(result, count++, value);
    }
  }
  return result;
}
