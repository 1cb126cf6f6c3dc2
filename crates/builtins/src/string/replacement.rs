//! What the `replace` methods put in place of a match, and how they build their result.

use std::ops::Range;

use tackjs_runtime::{JsResult, JsString, StrView, StringBuilder, Value, ValueList, Vm};

use super::find::find;

const DOLLAR: StrView<'static> = StrView::Latin1(b"$");

/// A match, as a replacement sees it. Group 0 is the whole match.
pub(crate) trait Captures {
    /// Where the match lies. Only its end can be outside the subject, if a script's own `exec` said so.
    fn range(&self) -> Range<usize>;

    fn group_count(&self) -> usize;

    /// A string, or undefined if the group took no part.
    fn group(&self, vm: &Vm, group: usize) -> Value;

    fn group_text(&self, vm: &Vm, group: usize) -> Option<StrView<'_>> {
        Some(self.group(vm, group).as_string()?.view(vm))
    }

    /// The named groups, or undefined.
    fn groups_object(&self, _vm: &Vm) -> JsResult<Value> {
        Ok(Value::UNDEFINED)
    }

    fn has_names(&self, vm: &Vm) -> JsResult<bool> {
        Ok(!self.groups_object(vm)?.is_undefined())
    }

    fn named_text(&self, _vm: &Vm, _name: StrView<'_>) -> JsResult<Option<StrView<'_>>> {
        Ok(None)
    }
}

/// The second argument of a `replace` method.
#[derive(Clone, Copy)]
pub(crate) enum Replacement {
    /// A string without `$`.
    Plain(JsString),
    Template(JsString),
    Function(Value),
}

impl Replacement {
    #[inline]
    pub(crate) fn new(vm: &Vm, value: Value) -> JsResult<Replacement> {
        if value.is_callable() {
            return Ok(Replacement::Function(value));
        }
        let text = value.to_string(vm)?;
        Ok(if find(text.view(vm), DOLLAR, 0).is_some() {
            Replacement::Template(text)
        } else {
            Replacement::Plain(text)
        })
    }
}

/// Copies a subject with some parts replaced, from left to right.
pub(crate) struct Rewriter {
    subject: JsString,
    replacement: Replacement,
    out: StringBuilder,
    /// How much of the subject has been copied or replaced.
    consumed: usize,
    /// Reused for each call of a replacer function.
    arguments: ValueList,
}

impl Rewriter {
    #[inline]
    pub(crate) fn new(subject: JsString, replacement: Replacement) -> Rewriter {
        Rewriter { subject, replacement, out: StringBuilder::new(), consumed: 0, arguments: ValueList::new() }
    }

    /// Replaces the next match. One that overlaps the last has its replacement computed, but dropped.
    #[inline]
    pub(crate) fn replace(&mut self, vm: &Vm, found: &impl Captures) -> JsResult<()> {
        let range = found.range();
        if range.start < self.consumed {
            return self.text_for(vm, found).map(drop);
        }
        if self.consumed == 0 && self.out.is_empty() {
            self.out = StringBuilder::with_capacity(self.subject.len() + 32);
        }
        self.out.push_view(self.subject.view(vm).slice(self.consumed..range.start));
        self.consumed = range.end;
        match self.replacement {
            Replacement::Plain(text) => self.out.push_string(vm, text),
            Replacement::Template(template) => expand(vm, &mut self.out, template, self.subject, found)?,
            Replacement::Function(function) => {
                let text = self.call(vm, function, found)?;
                self.out.push_string(vm, text);
            }
        }
        vm.check_string_length(self.out.len())
    }

    #[inline]
    pub(crate) fn finish(mut self, vm: &Vm) -> JsResult<Value> {
        let len = self.subject.len();
        let rest = self.consumed.min(len);
        if self.out.is_empty() {
            return Ok(self.subject.substring(vm, rest, len).into());
        }
        self.out.push_view(self.subject.view(vm).slice(rest..len));
        Ok(self.out.finish(vm)?.into())
    }

    /// The subject with one match replaced. The text around it is shared, so a long subject costs no more.
    pub(crate) fn replace_only(mut self, vm: &Vm, found: &impl Captures) -> JsResult<Value> {
        let (subject, range) = (self.subject, found.range());
        let text = self.text_for(vm, found)?;
        let head = subject.substring(vm, 0, range.start).concat(vm, text)?;
        Ok(head.concat(vm, subject.substring(vm, range.end, subject.len()))?.into())
    }

    fn text_for(&mut self, vm: &Vm, found: &impl Captures) -> JsResult<JsString> {
        match self.replacement {
            Replacement::Plain(text) => Ok(text),
            Replacement::Template(template) => {
                let mut text = StringBuilder::new();
                expand(vm, &mut text, template, self.subject, found)?;
                text.finish(vm)
            }
            Replacement::Function(function) => self.call(vm, function, found),
        }
    }

    fn call(&mut self, vm: &Vm, function: Value, found: &impl Captures) -> JsResult<JsString> {
        self.arguments.truncate(0);
        (0..found.group_count()).for_each(|group| self.arguments.push(vm, found.group(vm, group)));
        self.arguments.push(vm, found.range().start);
        self.arguments.push(vm, self.subject);
        if found.has_names(vm)? {
            self.arguments.push(vm, found.groups_object(vm)?);
        }
        vm.call(function, Value::UNDEFINED, &self.arguments)?.to_string(vm)
    }
}

/// <https://tc39.es/ecma262/#sec-getsubstitution>
fn expand(
    vm: &Vm,
    out: &mut StringBuilder,
    template: JsString,
    subject: JsString,
    found: &impl Captures,
) -> JsResult<()> {
    let (template, subject, range) = (template.view(vm), subject.view(vm), found.range());
    let byte_at = |index| template.get(index).and_then(|unit| u8::try_from(unit).ok());
    let digit_at = |index| byte_at(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    let mut may_have_name = found.has_names(vm)?;
    let mut position = 0;
    while let Some(dollar) = (position..template.len()).find(|&index| byte_at(index) == Some(b'$')) {
        vm.poll()?;
        out.push_view(template.slice(position..dollar));
        // What the `$` and the units after it stand for, and how many they are. By default it stands for itself.
        let itself = (Some(DOLLAR), 1);
        let (text, len) = match byte_at(dollar + 1) {
            Some(b'$') => (Some(DOLLAR), 2),
            Some(b'&') => (found.group_text(vm, 0), 2),
            Some(b'`') => (Some(subject.slice(0..range.start)), 2),
            Some(b'\'') => (Some(subject.slice(range.end.min(subject.len())..subject.len())), 2),
            Some(b'<') if may_have_name => match find(template, StrView::Latin1(b">"), dollar) {
                Some(close) => (found.named_text(vm, template.slice(dollar + 2..close))?, close + 1 - dollar),
                None => {
                    may_have_name = false;
                    itself
                }
            },
            Some(digit @ b'0'..=b'9') => {
                let first = usize::from(digit - b'0');
                let exists = |group: &usize| (1..found.group_count()).contains(group);
                match digit_at(dollar + 2).map(|second| first * 10 + second).filter(exists) {
                    Some(group) => (found.group_text(vm, group), 3),
                    None if exists(&first) => (found.group_text(vm, first), 2),
                    None => itself,
                }
            }
            _ => itself,
        };
        text.inspect(|&text| out.push_view(text));
        position = dollar + len;
    }
    out.push_view(template.slice(position..template.len()));
    Ok(())
}
