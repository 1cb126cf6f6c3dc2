//! `RegExp.$1` and its kin, which the web relies on. A match stores only positions; these cut the text when asked.
//!
//! See <https://github.com/tc39/proposal-regexp-legacy-features>. As in V8, they ignore their receiver.

use std::ops::Range;

use tackjs_runtime::{Arguments, JsResult, Member, NativeFn, Value, Vm};

use super::Engine;

/// A property that ignores assignments, in strict code too.
pub(super) const fn read_only(key: &'static str, getter: NativeFn) -> Member {
    Member::accessor(key, Some(getter), Some(|_, _| Ok(Value::UNDEFINED)))
}

pub(super) const fn writable_input(key: &'static str) -> Member {
    Member::accessor(key, Some(|vm, _| Ok(Engine::of(vm).input().into())), Some(set_input))
}

fn set_input(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Engine::of(vm).set_input(vm, args.get(0).to_string(vm)?);
    Ok(Value::UNDEFINED)
}

/// A part of the last subject, or the empty string.
fn part(vm: &Vm, choose: impl FnOnce(Engine) -> Option<Range<usize>>) -> JsResult<Value> {
    let engine = Engine::of(vm);
    let range = choose(engine).unwrap_or(0..0);
    Ok(engine.subject().substring(vm, range.start, range.end).into())
}

pub(super) fn group<const GROUP: usize>(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    part(vm, |engine| engine.group(GROUP))
}

pub(super) fn last_paren(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    part(vm, |engine| engine.group((engine.group_count() - 1).max(1)))
}

pub(super) fn left_context(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    part(vm, |engine| Some(0..engine.group(0)?.start))
}

pub(super) fn right_context(vm: &Vm, _: &Arguments<'_>) -> JsResult<Value> {
    part(vm, |engine| Some(engine.group(0)?.end..engine.subject().len()))
}
