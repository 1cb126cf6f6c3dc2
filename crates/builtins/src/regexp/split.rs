//! `Symbol.split`.

use tackjs_runtime::{Arguments, Intrinsic, JsResult, JsString, Object, Value, Vm};

use super::engine::{Engine, Pristine, step_at};
use super::exec::call_exec;
use super::{FlagText, this_object};
use crate::string::Pieces;

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%25symbol.split%25>
#[inline(never)]
pub(super) fn split(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let (subject, limit) = (args.get(0).to_string(vm)?, args.get(1));
    if let Some(pristine) = Engine::pristine(vm, args.this).filter(|_| !limit.is_object()) {
        return split_pristine(vm, pristine, subject, limit);
    }
    let constructor = vm.species_constructor(object, Intrinsic::RegExp)?.into();
    let flags = FlagText::of(vm, object)?;
    let sticky_flags = if flags.has(vm, b'y') { flags.0 } else { flags.0.concat(vm, vm.string("y"))? };
    let splitter = vm.construct(constructor, &[args.this, sticky_flags.into()], constructor)?;
    let pieces = Pieces::new(vm, subject, limit)?;
    if pieces.is_full() || (subject.is_empty() && call_exec(vm, splitter, subject)?.is_some()) {
        return Ok(pieces.into());
    }
    split_by_exec(vm, splitter, subject, flags.is_unicode_aware(vm), pieces)
}

/// Tries a sticky `splitter` at each position.
fn split_by_exec(vm: &Vm, splitter: Object, subject: JsString, unicode: bool, pieces: Pieces) -> JsResult<Value> {
    let engine = Engine::of(vm);
    let (mut piece_start, mut position) = (0, 0);
    while position < subject.len() && !pieces.is_full() {
        engine.set_last_index(vm, splitter, position as u64)?;
        let found = match call_exec(vm, splitter, subject)? {
            Some(result) => Some((result, engine.last_index(vm, splitter)?.min(subject.len() as u64) as usize)),
            None => None,
        };
        let Some((result, end)) = found.filter(|&(_, end)| end != piece_start) else {
            position += step_at(vm, subject, position as u64, unicode);
            continue;
        };
        pieces.push_part(vm, piece_start..position)?;
        let group_count = if pieces.is_full() { 0 } else { result.length(vm)? };
        for group in (1..group_count).take_while(|_| !pieces.is_full()) {
            pieces.push(vm, result.get_index(vm, group)?)?;
        }
        (piece_start, position) = (end, end);
    }
    pieces.finish(vm, piece_start)
}

/// `limit` is a primitive, so converting it runs no script code.
pub(crate) fn split_pristine(vm: &Vm, pristine: Pristine, subject: JsString, limit: Value) -> JsResult<Value> {
    let (engine, pattern) = (pristine.engine, pristine.regexp.pattern.get());
    let pieces = Pieces::new(vm, subject, limit)?;
    if pieces.is_full() || (subject.is_empty() && engine.run(vm, pattern, subject, 0, true)?.is_some()) {
        return Ok(pieces.into());
    }
    let (mut piece_start, mut position) = (0, 0);
    while position < subject.len()
        && !pieces.is_full()
        && let Some(found) = engine.run(vm, pattern, subject, position, false)?
        && found.start < subject.len()
    {
        if found.end == piece_start {
            position += step_at(vm, subject, position as u64, pattern.flags.is_unicode_aware());
            continue;
        }
        pieces.push_part(vm, piece_start..found.start)?;
        (1..engine.group_count()).try_for_each(|group| pieces.push(vm, engine.group_value(vm, group)))?;
        (piece_start, position) = (found.end, found.end);
    }
    pieces.finish(vm, piece_start)
}
