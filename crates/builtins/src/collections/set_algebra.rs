//! The methods that combine or compare a set with anything that has `size`, `has` and `keys`.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, JsResult, Value, Vm};

use super::Set;
use super::table::{Collection, Key};

/// <https://tc39.es/ecma262/#sec-set-records>
struct SetLike {
    object: Value,
    size: usize,
    has: Value,
    keys: Value,
}

impl SetLike {
    fn new(vm: &Vm, object: Value) -> JsResult<SetLike> {
        if !object.is_object() {
            return Err(vm.type_error(format!("{} is not a set-like object", vm.describe(object))));
        }
        let size = object.get(vm, vm.key("size"))?.to_number(vm)?;
        if size.is_nan() {
            return Err(vm.type_error("The .size property must not be NaN"));
        }
        if size <= -1.0 {
            return Err(vm.range_error(format!("'{}' is an invalid size", vm.describe(size.into()))));
        }
        let method = |name| object.get(vm, vm.key(name))?.require_callable(vm);
        Ok(SetLike { object, size: size as usize, has: method("has")?, keys: method("keys")? })
    }

    fn has(&self, vm: &Vm, key: Key) -> JsResult<bool> {
        vm.call(self.has, self.object, &[key.value()]).map(Value::is_truthy)
    }

    fn keys(&self, vm: &Vm) -> JsResult<Keys> {
        IteratorRecord::open_with(vm, self.object, self.keys).map(Keys::Foreign)
    }
}

/// The keys of either operand.
enum Keys {
    Own(Collection<Set>),
    Foreign(IteratorRecord),
}

impl Keys {
    /// Whether every key passes. This stops at the first that does not.
    fn all(self, vm: &Vm, mut passes: impl FnMut(Key) -> JsResult<bool>) -> JsResult<bool> {
        match self {
            Keys::Own(set) => {
                let mut cursor = set.cursor();
                while let Some(position) = set.advance(&mut cursor) {
                    if !passes(Key::new(set.key_at(position)))? {
                        return Ok(false);
                    }
                }
            }
            Keys::Foreign(iterator) => {
                while let Some(value) = iterator.next_value(vm)? {
                    if !passes(Key::new(value))? {
                        return iterator.close(vm).map(|()| false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Has each key decide about its presence in `result`: Some adds or removes it, and None leaves it.
    fn update(
        self,
        vm: &Vm,
        result: Collection<Set>,
        belongs: impl Fn(Key) -> JsResult<Option<bool>>,
    ) -> JsResult<Value> {
        self.all(vm, |key| match belongs(key)? {
            Some(true) => result.insert(vm, key, Value::UNDEFINED).map(|()| true),
            Some(false) => result.remove(vm, key).map(|_| true),
            None => Ok(true),
        })?;
        Ok(result.into())
    }
}

fn operands(vm: &Vm, args: &Arguments<'_>) -> JsResult<(Collection<Set>, SetLike)> {
    Ok((Collection::of_this(vm, args)?, SetLike::new(vm, args.get(0))?))
}

/// <https://tc39.es/ecma262/#sec-set.prototype.union>
pub(super) fn union(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    other.keys(vm)?.update(vm, set.duplicate(vm)?, |_| Ok(Some(true)))
}

/// <https://tc39.es/ecma262/#sec-set.prototype.intersection>
pub(super) fn intersection(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let ((set, other), result) = (operands(vm, args)?, Collection::new(vm));
    if set.len() <= other.size {
        Keys::Own(set).update(vm, result, |key| Ok(other.has(vm, key)?.then_some(true)))
    } else {
        other.keys(vm)?.update(vm, result, |key| Ok(set.has(vm, key).then_some(true)))
    }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.difference>
pub(super) fn difference(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let result = set.duplicate(vm)?;
    if set.len() <= other.size {
        Keys::Own(result).update(vm, result, |key| Ok(other.has(vm, key)?.then_some(false)))
    } else {
        other.keys(vm)?.update(vm, result, |_| Ok(Some(false)))
    }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference>
pub(super) fn symmetric_difference(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    other.keys(vm)?.update(vm, set.duplicate(vm)?, |key| Ok(Some(!set.has(vm, key))))
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issubsetof>
pub(super) fn is_subset_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    Ok((set.len() <= other.size && Keys::Own(set).all(vm, |key| other.has(vm, key))?).into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issupersetof>
pub(super) fn is_superset_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    Ok((set.len() >= other.size && other.keys(vm)?.all(vm, |key| Ok(set.has(vm, key)))?).into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom>
pub(super) fn is_disjoint_from(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    if set.len() <= other.size {
        Keys::Own(set).all(vm, |key| Ok(!other.has(vm, key)?)).map(Value::from)
    } else {
        other.keys(vm)?.all(vm, |key| Ok(!set.has(vm, key))).map(Value::from)
    }
}
