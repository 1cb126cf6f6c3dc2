//! `Symbol.matchAll`, and the iterator that it gives.

use std::cell::Cell;

use tackjs_regexp::Flags;
use tackjs_runtime::regexp::RegExp;
use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, JsString, Member, Object, Value, Vm, object_class,
    trace_fields,
};

use super::engine::{Engine, Pristine};
use super::exec::{call_exec, call_exec_and_advance};
use super::{FlagText, this_object};

pub(super) static ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::method("next", 0, next), Member::tag("RegExp String Iterator")])
        .inheriting(Some(Intrinsic::IteratorPrototype));

struct MatchIterator {
    /// A copy of the RegExp, which has a `lastIndex` of its own.
    matcher: Object,
    subject: JsString,
    global: bool,
    unicode: bool,
    is_done: Cell<bool>,
}
trace_fields!(MatchIterator { matcher, subject });
object_class!(MatchIterator, "RegExp String Iterator");

impl MatchIterator {
    /// Makes the iterator, which starts at the `lastIndex` of `original`.
    fn start_from(self, vm: &Vm, original: Object) -> JsResult<Value> {
        let engine = Engine::of(vm);
        engine.set_last_index(vm, self.matcher, engine.last_index(vm, original)?)?;
        Ok(Instance::new(vm, Some(vm.intrinsic(Intrinsic::RegExpStringIteratorPrototype)), self).into())
    }

    fn step(&self, vm: &Vm) -> JsResult<Option<Object>> {
        if self.is_done.get() {
            return Ok(None);
        }
        let result = if self.global {
            call_exec_and_advance(vm, self.matcher, self.subject, self.unicode)?.map(|(result, _)| result)
        } else {
            call_exec(vm, self.matcher, self.subject)?
        };
        if result.is_none() || !self.global {
            self.is_done.set(true);
        }
        Ok(result)
    }
}

/// <https://tc39.es/ecma262/#sec-regexp-prototype-%25symbol.matchall%25>
#[inline(never)]
pub(super) fn match_all(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    if let Some(pristine) = Engine::pristine(vm, args.this) {
        return match_all_pristine(vm, pristine, subject);
    }
    let constructor = vm.species_constructor(object, Intrinsic::RegExp)?.into();
    let flags = FlagText::of(vm, object)?;
    let matcher = vm.construct(constructor, &[args.this, flags.0.into()], constructor)?;
    let (global, unicode) = (flags.has(vm, b'g'), flags.is_unicode_aware(vm));
    MatchIterator { matcher, subject, global, unicode, is_done: Cell::new(false) }.start_from(vm, object)
}

pub(crate) fn match_all_pristine(vm: &Vm, pristine: Pristine, subject: JsString) -> JsResult<Value> {
    let matcher = RegExp::create(vm, pristine.regexp.pattern.get()).object();
    let (global, unicode) = (pristine.flags().contains(Flags::GLOBAL), pristine.flags().is_unicode_aware());
    MatchIterator { matcher, subject, global, unicode, is_done: Cell::new(false) }
        .start_from(vm, pristine.regexp.object())
}

/// <https://tc39.es/ecma262/#sec-%25regexpstringiteratorprototype%25.next>
fn next(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = args.this.instance::<MatchIterator>(vm);
    let iterator =
        iterator.ok_or_else(|| vm.incompatible_receiver("%RegExpStringIterator%.prototype.next", args.this))?;
    let result = iterator.step(vm)?;
    Ok(vm.iterator_result(result.map_or(Value::UNDEFINED, Value::from), result.is_none()).into())
}
