//! The methods of `Iterator.prototype` that make a lazy iterator from their receiver.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, Instance, JsResult, Trace, Tracer, Value, Vm};

use super::helper::{Helper, Producer};
use super::protocol::{Visitor, choose, open_flattenable, open_receiver, require_integer, to_count};

/// What a helper does with the values of its source.
#[derive(Clone, Copy)]
pub(super) enum Transform {
    Map(Value),
    Filter(Value),
    FlatMap(Value),
    Take(u64),
    Drop(u64),
    Chunks(u32),
    Windows { size: u32, allows_partial: bool, window: Array },
}

impl Trace for Transform {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Transform::Map(callback) | Transform::Filter(callback) | Transform::FlatMap(callback) => {
                callback.trace(tracer);
            }
            Transform::Windows { window, .. } => window.trace(tracer),
            Transform::Take(_) | Transform::Drop(_) | Transform::Chunks(_) => {}
        }
    }
}

impl Transform {
    /// The helper's next value.
    pub fn step(self, vm: &Vm, helper: Instance<Helper>, source: IteratorRecord) -> JsResult<Option<Value>> {
        let call = |callback, value| Visitor { source, callback }.call(vm, &[value, helper.next_index().into()]);
        match self {
            Transform::Map(callback) => source.next_value(vm)?.map(|value| call(callback, value)).transpose(),
            Transform::Filter(callback) => loop {
                let Some(value) = source.next_value(vm)? else { return Ok(None) };
                if call(callback, value)?.is_truthy() {
                    return Ok(Some(value));
                }
            },
            Transform::FlatMap(callback) => loop {
                let close = |thrown| source.close_after(vm, thrown);
                if let Some(inner) = helper.inner.get()
                    && let Some(value) = inner.next_value(vm).map_err(close)?
                {
                    return Ok(Some(value));
                }
                let Some(value) = source.next_value(vm)? else { return Ok(None) };
                let inner =
                    open_flattenable(vm, call(callback, value)?, "Iterator.prototype.flatMap").map_err(close)?;
                helper.inner.set(vm, helper, Some(inner));
            },
            Transform::Take(limit) if helper.next_index() < limit => source.next_value(vm),
            Transform::Take(_) => source.close(vm).map(|()| None),
            Transform::Drop(limit) => {
                while helper.next_index() < limit {
                    if source.step(vm)?.is_none() {
                        return Ok(None);
                    }
                }
                source.next_value(vm)
            }
            Transform::Chunks(size) => {
                let chunk = Array::new(vm, &[]);
                fill(vm, helper, source, chunk, size)?;
                Ok((chunk.length() > 0).then(|| chunk.into()))
            }
            Transform::Windows { size, allows_partial, window } => {
                let is_first = window.length() == 0;
                if !is_first {
                    window.splice(vm, 0..1, &[])?;
                }
                fill(vm, helper, source, window, size)?;
                let is_wanted = window.length() == size || (is_first && allows_partial && window.length() > 0);
                Ok(is_wanted.then(|| Array::new(vm, window.elements()).into()))
            }
        }
    }
}

/// Adds values to a private array until it has `size` of them, or the source ends.
fn fill(vm: &Vm, helper: Instance<Helper>, source: IteratorRecord, array: Array, size: u32) -> JsResult<()> {
    while array.length() < size {
        let Some(value) = source.next_value(vm)? else {
            helper.mark_done();
            break;
        };
        array.push(vm, value)?;
    }
    Ok(())
}

fn create(vm: &Vm, args: &Arguments<'_>, method: &str, parse: impl FnOnce() -> JsResult<Transform>) -> JsResult<Value> {
    let (source, transform) = open_receiver(vm, args, method, parse)?;
    Ok(Helper::create(vm, Producer::Transform(source, transform)))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.map>
pub(super) fn map(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.map", || args.get(0).require_callable(vm).map(Transform::Map))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.filter>
pub(super) fn filter(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.filter", || args.get(0).require_callable(vm).map(Transform::Filter))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.flatmap>
pub(super) fn flat_map(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.flatMap", || args.get(0).require_callable(vm).map(Transform::FlatMap))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.take>
pub(super) fn take(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.take", || to_count(vm, args.get(0).to_number(vm)?).map(Transform::Take))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.drop>
pub(super) fn drop(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.drop", || to_count(vm, args.get(0).to_number(vm)?).map(Transform::Drop))
}

fn to_size(vm: &Vm, value: Value) -> JsResult<u32> {
    match require_integer(vm, value)? {
        size if (1.0..=u32::MAX.into()).contains(&size) => Ok(size as u32),
        _ => Err(vm.range_error(format!("Invalid size: {}", vm.describe(value)))),
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.chunks>
pub(super) fn chunks(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.chunks", || to_size(vm, args.get(0)).map(Transform::Chunks))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.windows>
pub(super) fn windows(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create(vm, args, "Iterator.prototype.windows", || {
        let size = to_size(vm, args.get(0))?;
        let allows_partial = choose(vm, args.get(1), &[("only-full", false), ("allow-partial", true)])?;
        Ok(Transform::Windows { size, allows_partial, window: Array::new(vm, &[]) })
    })
}
