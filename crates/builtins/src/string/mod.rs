//! `String` and its prototype.

mod case;
mod characters;
mod collate;
mod constructor;
mod find;
mod html;
mod iterator;
mod pad;
mod patterns;
mod replacement;
mod search;
mod slice;
mod split;
mod unicode;

pub(crate) use replacement::{Captures, Replacement, Rewriter};
pub(crate) use split::Pieces;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, JsString, Known, Member, Object, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("String", Intrinsic::String)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::String => Some(&CONSTRUCTOR),
        Intrinsic::StringPrototype => Some(&PROTOTYPE),
        Intrinsic::StringIteratorPrototype => Some(&iterator::PROTOTYPE),
        _ => None,
    }
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "String",
    1,
    constructor::string,
    Some(Intrinsic::StringPrototype),
    &[
        Member::method("fromCharCode", 1, constructor::from_char_code).known(&Known::StringFromCharCode),
        Member::method("fromCodePoint", 1, constructor::from_code_point),
        Member::method("raw", 1, constructor::raw),
    ],
);

static PROTOTYPE: Blueprint = Blueprint::custom(
    |vm| Object::wrapping(vm, vm.names.empty.to_value(vm), vm.intrinsic(Intrinsic::ObjectPrototype)),
    &[
        Member::intrinsic("constructor", Intrinsic::String),
        Member::method("anchor", 1, |vm, args| html::wrap(vm, args, "a", Some("name"))),
        Member::method("at", 1, characters::at),
        Member::method("big", 0, |vm, args| html::wrap(vm, args, "big", None)),
        Member::method("blink", 0, |vm, args| html::wrap(vm, args, "blink", None)),
        Member::method("bold", 0, |vm, args| html::wrap(vm, args, "b", None)),
        Member::method("charAt", 1, characters::char_at).known(&Known::StringCharAt),
        Member::method("charCodeAt", 1, characters::char_code_at).known(&Known::StringCharCodeAt),
        Member::method("codePointAt", 1, characters::code_point_at),
        Member::method("concat", 1, pad::concat),
        Member::method("endsWith", 1, search::ends_with),
        Member::method("fontcolor", 1, |vm, args| html::wrap(vm, args, "font", Some("color"))),
        Member::method("fontsize", 1, |vm, args| html::wrap(vm, args, "font", Some("size"))),
        Member::method("fixed", 0, |vm, args| html::wrap(vm, args, "tt", None)),
        Member::method("includes", 1, search::includes),
        Member::method("indexOf", 1, search::index_of),
        Member::method("isWellFormed", 0, unicode::is_well_formed),
        Member::method("italics", 0, |vm, args| html::wrap(vm, args, "i", None)),
        Member::method("lastIndexOf", 1, search::last_index_of),
        Member::method("link", 1, |vm, args| html::wrap(vm, args, "a", Some("href"))),
        Member::method("localeCompare", 1, collate::locale_compare),
        Member::method("match", 1, patterns::match_),
        Member::method("matchAll", 1, patterns::match_all),
        Member::method("normalize", 0, unicode::normalize),
        Member::method("padEnd", 1, pad::pad_end),
        Member::method("padStart", 1, pad::pad_start),
        Member::method("repeat", 1, pad::repeat),
        Member::method("replace", 2, patterns::replace),
        Member::method("replaceAll", 2, patterns::replace_all),
        Member::method("search", 1, patterns::search),
        Member::method("slice", 2, slice::slice),
        Member::method("small", 0, |vm, args| html::wrap(vm, args, "small", None)),
        Member::method("split", 2, split::split),
        Member::method("strike", 0, |vm, args| html::wrap(vm, args, "strike", None)),
        Member::method("sub", 0, |vm, args| html::wrap(vm, args, "sub", None)),
        Member::method("substr", 2, slice::substr),
        Member::method("substring", 2, slice::substring),
        Member::method("sup", 0, |vm, args| html::wrap(vm, args, "sup", None)),
        Member::method("startsWith", 1, search::starts_with),
        Member::method("toString", 0, constructor::value_of),
        Member::method("toWellFormed", 0, unicode::to_well_formed),
        Member::method("trim", 0, slice::trim),
        Member::computed("trimStart", slice::trim_start_function),
        Member::computed("trimLeft", slice::trim_start_function),
        Member::computed("trimEnd", slice::trim_end_function),
        Member::computed("trimRight", slice::trim_end_function),
        Member::method("toLocaleLowerCase", 0, case::to_lower_case),
        Member::method("toLocaleUpperCase", 0, case::to_upper_case),
        Member::method("toLowerCase", 0, case::to_lower_case),
        Member::method("toUpperCase", 0, case::to_upper_case),
        Member::method("valueOf", 0, constructor::value_of),
        Member::method("Symbol.iterator", 0, iterator::iterate),
    ],
);

/// The receiver as a string.
#[inline]
fn this_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<JsString> {
    args.this.as_string().map_or_else(|| coercible_this(vm, args)?.to_string(vm), Ok)
}

/// The receiver, unless it is null or undefined.
fn coercible_this(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.this.is_nullish() {
        return Err(vm.type_error(format!("{} called on null or undefined", method_name(vm, args))));
    }
    Ok(args.this)
}

/// The running method, for a message.
#[cold]
fn method_name(vm: &Vm, args: &Arguments<'_>) -> String {
    let name = args.callee.name.to_rust_string(vm);
    format!("String.prototype{}{name}", if name.starts_with('[') { "" } else { "." })
}

/// A position in `0..=len`; `default` for undefined.
#[inline]
fn clamped_index(vm: &Vm, value: Value, len: usize, default: usize) -> JsResult<usize> {
    match value.as_int32() {
        Some(index) => Ok((index.max(0) as usize).min(len)),
        None if value.is_undefined() => Ok(default),
        None => Ok((value.to_integer(vm)? as usize).min(len)),
    }
}
