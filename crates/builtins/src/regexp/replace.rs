//! `Symbol.replace`.

use std::ops::Range;

use tackjs_regexp::Flags;
use tackjs_runtime::{Arguments, Array, JsResult, JsString, Object, PropertyKey, StrView, Value, ValueList, Vm};

use super::engine::{Engine, Match, Pristine};
use super::exec::{call_exec, call_exec_and_advance};
use super::{FlagText, this_object};
use crate::string::{Captures, Replacement, Rewriter};

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%25symbol.replace%25>
#[inline(never)]
pub(super) fn replace(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    let replacement = Replacement::new(vm, args.get(1))?;
    if let Some(pristine) = Engine::pristine(vm, args.this) {
        return replace_pristine(vm, pristine, subject, replacement);
    }
    let results = collect_results(vm, object, subject)?.object();
    let mut rewriter = Rewriter::new(subject, replacement);
    for index in 0..results.length(vm)? {
        let result = results.get_index(vm, index)?.to_object(vm)?;
        let mut found = ExecResult::read(vm, result, subject)?;
        if !found.named.is_undefined() && !matches!(replacement, Replacement::Function(_)) {
            found.named = found.named.to_object(vm)?.into();
        }
        rewriter.replace(vm, &found)?;
    }
    rewriter.finish(vm)
}

/// The specification finds all matches before it calls a replacer. Here they alternate, which shows only in the
/// legacy properties of `RegExp`, because the loop has its own position and its own reference to the pattern.
pub(crate) fn replace_pristine(
    vm: &Vm,
    pristine: Pristine,
    subject: JsString,
    replacement: Replacement,
) -> JsResult<Value> {
    let mut rewriter = Rewriter::new(subject, replacement);
    if !pristine.flags().contains(Flags::GLOBAL) {
        return match pristine.engine.find(vm, pristine.regexp, subject)? {
            Some(found) => rewriter.replace_only(vm, &found),
            None => Ok(subject.into()),
        };
    }
    let mut matches = pristine.all_matches(vm, subject);
    while let Some(found) = matches.next(vm)? {
        rewriter.replace(vm, &found)?;
    }
    rewriter.finish(vm)
}

fn collect_results(vm: &Vm, object: Object, subject: JsString) -> JsResult<Array> {
    let flags = FlagText::of(vm, object)?;
    if !flags.has(vm, b'g') {
        return Ok(Array::new(vm, call_exec(vm, object, subject)?.map(Value::from).as_slice()));
    }
    let (results, unicode) = (Array::new(vm, &[]), flags.is_unicode_aware(vm));
    Engine::of(vm).set_last_index(vm, object, 0)?;
    while let Some((result, _)) = call_exec_and_advance(vm, object, subject, unicode)? {
        results.push(vm, result.into())?;
    }
    Ok(results)
}

impl Captures for Match {
    #[inline]
    fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    #[inline]
    fn group_count(&self) -> usize {
        self.engine.group_count()
    }

    #[inline]
    fn group(&self, vm: &Vm, group: usize) -> Value {
        self.engine.group_value(vm, group)
    }

    #[inline]
    fn group_text(&self, vm: &Vm, group: usize) -> Option<StrView<'_>> {
        Some(self.engine.subject().view(vm).slice(self.engine.group(group)?))
    }

    #[inline]
    fn groups_object(&self, vm: &Vm) -> JsResult<Value> {
        self.named_groups(vm, |group| self.group(vm, group))
    }

    fn has_names(&self, vm: &Vm) -> JsResult<bool> {
        Ok(!self.pattern.program(vm)?.group_keys.is_empty())
    }

    fn named_text(&self, vm: &Vm, name: StrView<'_>) -> JsResult<Option<StrView<'_>>> {
        let names = self.pattern.program(vm)?.regex.named_groups();
        let named = names.iter().find(|named| StrView::Utf16(&named.name) == name);
        Ok(named.and_then(|named| self.group_text(vm, self.group_among(&named.groups))))
    }
}

/// What was read from the result of an `exec` that may be a script's own.
struct ExecResult {
    range: Range<usize>,
    /// Each is a string or undefined.
    groups: ValueList,
    named: Value,
}

impl ExecResult {
    fn read(vm: &Vm, result: Object, subject: JsString) -> JsResult<ExecResult> {
        let length = result.length(vm)?;
        let matched = result.get_index(vm, 0)?.to_string(vm)?;
        let start = (result.get(vm, vm.names.index)?.to_integer(vm)? as usize).min(subject.len());
        let mut groups = ValueList::from_slice(vm, &[matched.into()]);
        for index in 1..length {
            vm.poll()?;
            if groups.len() > Vm::MAX_ARGUMENTS {
                return Err(vm.range_error("Too many captures"));
            }
            let group = result.get_index(vm, index)?;
            groups.push(vm, if group.is_undefined() { group } else { group.to_string(vm)?.into() });
        }
        Ok(ExecResult { range: start..start + matched.len(), groups, named: result.get(vm, vm.names.groups)? })
    }
}

impl Captures for ExecResult {
    fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    fn group_count(&self) -> usize {
        self.groups.len()
    }

    fn group(&self, _: &Vm, group: usize) -> Value {
        self.groups[group]
    }

    fn groups_object(&self, _: &Vm) -> JsResult<Value> {
        Ok(self.named)
    }

    fn named_text(&self, vm: &Vm, name: StrView<'_>) -> JsResult<Option<StrView<'_>>> {
        let group = self.named.get(vm, PropertyKey::from_view(vm, name))?;
        Ok(if group.is_undefined() { None } else { Some(group.to_string(vm)?.view(vm)) })
    }
}
