//! `Symbol.match` and `Symbol.search`.

use tackjs_regexp::Flags;
use tackjs_runtime::{Arguments, Array, JsResult, JsString, Value, Vm};

use super::engine::{Engine, Pristine};
use super::exec::{call_exec, call_exec_and_advance};
use super::{FlagText, this_object};

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%25symbol.match%25>
#[inline(never)]
pub(super) fn match_(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    if let Some(pristine) = Engine::pristine(vm, args.this) {
        return match_pristine(vm, pristine, subject);
    }
    let flags = FlagText::of(vm, object)?;
    if !flags.has(vm, b'g') {
        return Ok(call_exec(vm, object, subject)?.map_or(Value::NULL, Value::from));
    }
    let unicode = flags.is_unicode_aware(vm);
    Engine::of(vm).set_last_index(vm, object, 0)?;
    collect(vm, || Ok(call_exec_and_advance(vm, object, subject, unicode)?.map(|(_, matched)| matched)))
}

pub(crate) fn match_pristine(vm: &Vm, pristine: Pristine, subject: JsString) -> JsResult<Value> {
    if !pristine.flags().contains(Flags::GLOBAL) {
        return pristine.engine.exec(vm, pristine.regexp, subject);
    }
    let mut matches = pristine.all_matches(vm, subject);
    collect(vm, || Ok(matches.next(vm)?.map(|found| subject.substring(vm, found.start, found.end))))
}

/// An array of all that `next` gives, or null if that is nothing.
fn collect(vm: &Vm, mut next: impl FnMut() -> JsResult<Option<JsString>>) -> JsResult<Value> {
    let Some(first) = next()? else { return Ok(Value::NULL) };
    let array = Array::new(vm, &[first.into()]);
    while let Some(matched) = next()? {
        array.push(vm, matched.into())?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%25symbol.search%25>
#[inline(never)]
pub(super) fn search(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    if let Some(pristine) = Engine::pristine(vm, args.this) {
        return search_pristine(vm, pristine, subject);
    }
    let swap_last_index = |value: Value| {
        let old = object.get(vm, vm.names.last_index)?;
        if !old.same_value(vm, value) {
            object.set(vm, vm.names.last_index, value)?;
        }
        JsResult::Ok(old)
    };
    let saved = swap_last_index(Value::int32(0))?;
    let result = call_exec(vm, object, subject)?;
    swap_last_index(saved)?;
    result.map_or(Ok(Value::int32(-1)), |result| result.get(vm, vm.names.index))
}

pub(crate) fn search_pristine(vm: &Vm, pristine: Pristine, subject: JsString) -> JsResult<Value> {
    let pattern = pristine.regexp.pattern.get();
    let found = pristine.engine.run(vm, pattern, subject, 0, pattern.flags.contains(Flags::STICKY))?;
    Ok(found.map_or(Value::int32(-1), |found| found.start.into()))
}
