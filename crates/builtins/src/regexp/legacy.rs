//! `RegExp.$1` and its kin, which the web relies on. A match stores only positions; these cut the text when asked.
//!
//! See <https://github.com/tc39/proposal-regexp-legacy-features>.

use std::ops::Range;

use tackjs_runtime::{Arguments, Intrinsic, JsResult, Value, Vm};

use super::Engine;

/// The state behind the properties. Neither a subclass nor another realm may read it.
fn engine(vm: &Vm, args: &Arguments<'_>) -> JsResult<Engine> {
    if args.this != vm.intrinsic(Intrinsic::RegExp).into() {
        return Err(vm.incompatible_receiver(&args.callee.name.to_rust_string(vm), args.this));
    }
    Ok(Engine::of(vm))
}

pub(super) fn input(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(engine(vm, args)?.input().into())
}

pub(super) fn set_input(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    engine(vm, args)?.set_input(vm, args.get(0).to_string(vm)?);
    Ok(Value::UNDEFINED)
}

/// A part of the last subject, or the empty string.
fn part(vm: &Vm, args: &Arguments<'_>, choose: impl FnOnce(Engine) -> Option<Range<usize>>) -> JsResult<Value> {
    let engine = engine(vm, args)?;
    let range = choose(engine).unwrap_or(0..0);
    Ok(engine.subject().substring(vm, range.start, range.end).into())
}

pub(super) fn group<const GROUP: usize>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    part(vm, args, |engine| engine.group(GROUP))
}

pub(super) fn last_paren(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    part(vm, args, |engine| engine.group((engine.group_count() - 1).max(1)))
}

pub(super) fn left_context(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    part(vm, args, |engine| Some(0..engine.group(0)?.start))
}

pub(super) fn right_context(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    part(vm, args, |engine| Some(engine.group(0)?.end..engine.subject().len()))
}
