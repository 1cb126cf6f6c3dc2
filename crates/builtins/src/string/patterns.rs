//! The methods that take a pattern: `match`, `matchAll`, `search`, `replace` and `replaceAll`.
//!
//! Each hands over to a symbol method of its argument. For an unchanged RegExp, it skips the lookup and the call.

use std::ops::Range;

use tackjs_regexp::Flags;
use tackjs_runtime::{Arguments, JsResult, JsString, PropertyKey, Value, Vm};

use super::find::find;
use super::{Captures, Replacement, Rewriter, coercible_this, method_name, this_string};
use crate::regexp::{self, Engine, FlagText, Pristine};

/// The first argument and the receiver, if they are an unchanged RegExp and a string.
#[inline]
pub(super) fn pristine_pair(vm: &Vm, args: &Arguments<'_>) -> Option<(Pristine, JsString)> {
    Engine::pristine(vm, args.get(0)).zip(args.this.as_string())
}

/// Calls a method of the first argument, if that is an object and has one.
#[inline]
pub(super) fn delegate(vm: &Vm, args: &Arguments<'_>, key: PropertyKey, passed: &[Value]) -> JsResult<Option<Value>> {
    coercible_this(vm, args)?;
    let pattern = args.get(0);
    if !pattern.is_object() {
        return Ok(None);
    }
    pattern.get_method(vm, key)?.map(|method| vm.call(method, pattern, passed)).transpose()
}

/// Like `delegate`, but any other argument becomes the source of a RegExp.
fn delegate_or_compile(vm: &Vm, args: &Arguments<'_>, key: PropertyKey, flags: &str) -> JsResult<Value> {
    if let Some(result) = delegate(vm, args, key, &[args.this])? {
        return Ok(result);
    }
    let subject = this_string(vm, args)?;
    Value::from(regexp::create(vm, args.get(0), vm.string(flags).into())?).invoke(vm, key, &[subject.into()])
}

/// Throws if the first argument is a RegExp without the `g` flag.
fn require_global(vm: &Vm, args: &Arguments<'_>) -> JsResult<()> {
    coercible_this(vm, args)?;
    let pattern = args.get(0);
    let is_allowed = match Engine::pristine(vm, pattern) {
        Some(pristine) => pristine.flags().contains(Flags::GLOBAL),
        None if regexp::is_regexp(vm, pattern)? => FlagText::of(vm, pattern.to_object(vm)?)?.has(vm, b'g'),
        None => true,
    };
    if !is_allowed {
        return Err(vm.type_error(format!("{} called with a non-global RegExp argument", method_name(vm, args))));
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.match>
pub(super) fn match_(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match pristine_pair(vm, args) {
        Some((pristine, subject)) => regexp::match_pristine(vm, pristine, subject),
        None => delegate_or_compile(vm, args, vm.symbols.match_, ""),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.matchall>
pub(super) fn match_all(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_global(vm, args)?;
    match pristine_pair(vm, args) {
        Some((pristine, subject)) => regexp::match_all_pristine(vm, pristine, subject),
        None => delegate_or_compile(vm, args, vm.symbols.match_all, "g"),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.search>
pub(super) fn search(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match pristine_pair(vm, args) {
        Some((pristine, subject)) => regexp::search_pristine(vm, pristine, subject),
        None => delegate_or_compile(vm, args, vm.symbols.search, ""),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>
pub(super) fn replace(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    replace_occurrences(vm, args, false)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replaceall>
pub(super) fn replace_all(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    require_global(vm, args)?;
    replace_occurrences(vm, args, true)
}

fn replace_occurrences(vm: &Vm, args: &Arguments<'_>, all: bool) -> JsResult<Value> {
    let replacement = args.get(1);
    // Converting any other object would run script code, which could change the RegExp.
    if (replacement.is_callable() || !replacement.is_object())
        && let Some((pristine, subject)) = pristine_pair(vm, args)
    {
        return regexp::replace_pristine(vm, pristine, subject, Replacement::new(vm, replacement)?);
    }
    if let Some(result) = delegate(vm, args, vm.symbols.replace, &[args.this, replacement])? {
        return Ok(result);
    }
    let (subject, needle) = (this_string(vm, args)?, args.get(0).to_string(vm)?);
    let mut rewriter = Rewriter::new(subject, Replacement::new(vm, replacement)?);
    let mut position = 0;
    while let Some(start) = find(subject.view(vm), needle.view(vm), position) {
        if !all {
            return rewriter.replace_only(vm, &Occurrence { needle, start });
        }
        vm.poll()?;
        rewriter.replace(vm, &Occurrence { needle, start })?;
        position = start + needle.len().max(1);
    }
    rewriter.finish(vm)
}

/// A place where a plain string was found.
struct Occurrence {
    needle: JsString,
    start: usize,
}

impl Captures for Occurrence {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.needle.len()
    }

    fn group_count(&self) -> usize {
        1
    }

    fn group(&self, _: &Vm, _: usize) -> Value {
        self.needle.into()
    }
}
