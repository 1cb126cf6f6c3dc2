//! `String.prototype.split`.

use std::ops::Range;

use tackjs_runtime::{Arguments, Array, JsResult, JsString, Value, Vm};

use super::find::find;
use super::patterns::{delegate, pristine_pair};
use super::this_string;
use crate::regexp::split_pristine;

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
pub(super) fn split(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let limit = args.get(1);
    if let Some((pristine, subject)) = pristine_pair(vm, args).filter(|_| !limit.is_object()) {
        return split_pristine(vm, pristine, subject, limit);
    }
    if let Some(result) = delegate(vm, args, vm.symbols.split, &[args.this, limit])? {
        return Ok(result);
    }
    let subject = this_string(vm, args)?;
    let pieces = Pieces::new(vm, subject, limit)?;
    let separator = args.get(0).to_string(vm)?;
    if args.get(0).is_undefined() {
        return pieces.finish(vm, 0);
    }
    if separator.is_empty() {
        let count = subject.len().min(pieces.limit as usize);
        pieces.array.reserve(vm, count.min(Array::MAX_DENSE_LEN as usize))?;
        (0..count).try_for_each(|index| pieces.push_part(vm, index..index + 1))?;
        return Ok(pieces.into());
    }
    let mut start = 0;
    while !pieces.is_full()
        && let Some(end) = find(subject.view(vm), separator.view(vm), start)
    {
        pieces.push_part(vm, start..end)?;
        start = end + separator.len();
    }
    pieces.finish(vm, start)
}

/// The result of a split. What comes after its limit is dropped.
pub(crate) struct Pieces {
    subject: JsString,
    array: Array,
    limit: u32,
}

impl Pieces {
    pub(crate) fn new(vm: &Vm, subject: JsString, limit: Value) -> JsResult<Pieces> {
        let limit = if limit.is_undefined() { u32::MAX } else { limit.to_uint32(vm)? };
        Ok(Pieces { subject, array: Array::new(vm, &[]), limit })
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.array.length() >= self.limit
    }

    #[inline]
    pub(crate) fn push(&self, vm: &Vm, piece: Value) -> JsResult<()> {
        vm.poll()?;
        if self.is_full() { Ok(()) } else { self.array.push(vm, piece) }
    }

    #[inline]
    pub(crate) fn push_part(&self, vm: &Vm, range: Range<usize>) -> JsResult<()> {
        self.push(vm, self.subject.substring(vm, range.start, range.end).into())
    }

    /// Adds the rest of the subject, from `start` on.
    pub(crate) fn finish(self, vm: &Vm, start: usize) -> JsResult<Value> {
        self.push_part(vm, start..self.subject.len())?;
        Ok(self.into())
    }
}

impl From<Pieces> for Value {
    fn from(pieces: Pieces) -> Value {
        pieces.array.into()
    }
}
