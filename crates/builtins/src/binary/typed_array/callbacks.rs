//! The methods of typed arrays that call back for each element. They are scripts, so that they inline.

use tackjs_runtime::{Arguments, JsResult, Member, Value, Vm};

use super::{construct, require_array};
use crate::binary::detached_error;

pub(in crate::binary) const HELPERS: &[Member] =
    &[Member::method("typedLoopLength", 3, loop_length), Member::method("typedSpeciesCreate", 2, species_create)];

/// Checks a method's receiver and its callback, and gives the length. The third argument names the method.
fn loop_length(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let array = require_array(vm, args.get(0))?;
    if array.is_out_of_bounds() {
        let name = args.get(2).to_string(vm)?.to_rust_string(vm);
        return Err(detached_error(vm, &format!("%TypedArray%.prototype.{name}")));
    }
    args.get(1).require_callable(vm).map(|_| array.length().into())
}

fn species_create(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (exemplar, length) = (require_array(vm, args.get(0))?, args.get(1).to_length(vm)?);
    construct::species_with_length(vm, exemplar, length as usize).map(Value::from)
}

/// A method with the variables `callback`, `second` and `length`.
macro_rules! method {
    ($name:literal, $($body:expr),+) => {
        Member::script($name, concat!(
            "function ", $name, "(callback, second = undefined) {
                const length = $typedLoopLength(this, callback, '", $name, "');",
                $($body,)+
            "}"
        ))
    };
}

/// A loop that has `index`, `value`, and the callback's `result`.
macro_rules! each {
    (up, $body:literal) => {
        each!("let index = 0; index < length; index++", $body)
    };
    (down, $body:literal) => {
        each!("let index = length - 1; index >= 0; index--", $body)
    };
    ($head:literal, $body:literal) => {
        concat!(
            "for (",
            $head,
            ") {
            const value = this[index], result = $call(callback, second, value, index, this);",
            $body,
            "}"
        )
    };
}

macro_rules! reduction {
    ($name:literal, first = $first:literal, step = $step:literal) => {
        method!(
            $name,
            "let index = ",
            $first,
            ";
            if ($argumentCount() < 2) {
                if (length === 0) $throwEmptyReduce();
                second = this[index];
                index += ",
            $step,
            ";
            }
            for (; index >= 0 && index < length; index += ",
            $step,
            ") second = callback(second, this[index], index, this);
            return second;"
        )
    };
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.every>
pub(super) const EVERY: Member = method!("every", each!(up, "if (!result) return false;"), "return true;");

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.some>
pub(super) const SOME: Member = method!("some", each!(up, "if (result) return true;"), "return false;");

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach>
pub(super) const FOR_EACH: Member = method!("forEach", each!(up, ""));

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.find>
pub(super) const FIND: Member = method!("find", each!(up, "if (result) return value;"));

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex>
pub(super) const FIND_INDEX: Member = method!("findIndex", each!(up, "if (result) return index;"), "return -1;");

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlast>
pub(super) const FIND_LAST: Member = method!("findLast", each!(down, "if (result) return value;"));

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlastindex>
pub(super) const FIND_LAST_INDEX: Member =
    method!("findLastIndex", each!(down, "if (result) return index;"), "return -1;");

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.map>
pub(super) const MAP: Member = method!(
    "map",
    "const mapped = $typedSpeciesCreate(this, length);",
    each!(up, "mapped[index] = result;"),
    "return mapped;"
);

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter>
pub(super) const FILTER: Member = method!(
    "filter",
    "const kept = [];",
    each!(up, "if (result) $define(kept, kept.length, value);"),
    "const filtered = $typedSpeciesCreate(this, kept.length);
    for (let index = 0; index < kept.length; index++) filtered[index] = kept[index];
    return filtered;"
);

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce>
pub(super) const REDUCE: Member = reduction!("reduce", first = "0", step = "1");

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduceright>
pub(super) const REDUCE_RIGHT: Member = reduction!("reduceRight", first = "length - 1", step = "-1");
