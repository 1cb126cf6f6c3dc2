// https://tc39.es/ecma262/#sec-array.prototype.map
function map(callback, thisArg = undefined) {
  const object = $isObject(this) ? this : $arrayReceiver(this, "map");
  let length = object.length;
  if (typeof length !== "number" || (length | 0) !== length || length <= 0) length = $arrayLength(length);
  if (!$isCallable(callback)) $throwNotCallable(callback);
  const species = $arraySpecies(object);
  const result = species === undefined ? $arrayToFill(length) : new species(length);
  for (let index = 0; index < length; index++) {
    if (index in object) $define(result, index, $call(callback, thisArg, object[index], index, object));
  }
  if (species === undefined && result.length !== length) result.length = length;
  return result;
}
