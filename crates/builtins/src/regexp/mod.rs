//! `RegExp` and its prototype.
//!
//! The specification runs every method through `exec` and the flag getters, which scripts can replace. While they
//! have not, as [`Engine::pristine`] tells, the methods drive the matcher directly and build no result objects.

mod constructor;
mod engine;
mod escape;
mod exec;
mod flags;
mod legacy;
mod match_all;
mod matching;
mod replace;
mod source;
mod split;

pub(crate) use constructor::{create, is_regexp};
pub(crate) use engine::{Engine, Pristine};
pub(crate) use flags::FlagText;
pub(crate) use match_all::match_all_pristine;
pub(crate) use matching::{match_pristine, search_pristine};
pub(crate) use replace::replace_pristine;
pub(crate) use split::split_pristine;
use tackjs_regexp::Flags;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Object, Thrown, Vm};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("RegExp", Intrinsic::RegExp)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::RegExp => Some(&CONSTRUCTOR),
        Intrinsic::RegExpPrototype => Some(&PROTOTYPE),
        Intrinsic::RegExpExec => Some(&EXEC),
        Intrinsic::RegExpStringIteratorPrototype => Some(&match_all::ITERATOR_PROTOTYPE),
        _ => None,
    }
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "RegExp",
    2,
    constructor::regexp,
    Some(Intrinsic::RegExpPrototype),
    &[
        Member::accessor("input", Some(legacy::input), Some(legacy::set_input)),
        Member::accessor("$_", Some(legacy::input), Some(legacy::set_input)),
        Member::getter("lastMatch", legacy::group::<0>),
        Member::getter("$&", legacy::group::<0>),
        Member::getter("lastParen", legacy::last_paren),
        Member::getter("$+", legacy::last_paren),
        Member::getter("leftContext", legacy::left_context),
        Member::getter("$`", legacy::left_context),
        Member::getter("rightContext", legacy::right_context),
        Member::getter("$'", legacy::right_context),
        Member::getter("$1", legacy::group::<1>),
        Member::getter("$2", legacy::group::<2>),
        Member::getter("$3", legacy::group::<3>),
        Member::getter("$4", legacy::group::<4>),
        Member::getter("$5", legacy::group::<5>),
        Member::getter("$6", legacy::group::<6>),
        Member::getter("$7", legacy::group::<7>),
        Member::getter("$8", legacy::group::<8>),
        Member::getter("$9", legacy::group::<9>),
        Member::method("escape", 1, escape::escape),
        crate::SPECIES,
    ],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::RegExp),
    Member::intrinsic("exec", Intrinsic::RegExpExec),
    flags::member(Flags::DOT_ALL),
    Member::getter("flags", flags::flags),
    flags::member(Flags::GLOBAL),
    flags::member(Flags::HAS_INDICES),
    flags::member(Flags::IGNORE_CASE),
    flags::member(Flags::MULTILINE),
    Member::getter("source", source::source),
    flags::member(Flags::STICKY),
    flags::member(Flags::UNICODE),
    Member::method("compile", 2, constructor::compile),
    Member::method("toString", 0, source::to_string),
    Member::method("test", 1, exec::test),
    flags::member(Flags::UNICODE_SETS),
    Member::method("Symbol.match", 1, matching::match_),
    Member::method("Symbol.matchAll", 1, match_all::match_all),
    Member::method("Symbol.replace", 2, replace::replace),
    Member::method("Symbol.search", 1, matching::search),
    Member::method("Symbol.split", 2, split::split),
]);

static EXEC: Blueprint = Blueprint::function("exec", 1, exec::exec);

/// The receiver of a method that works on any object.
#[inline]
fn this_object(vm: &Vm, args: &Arguments<'_>) -> JsResult<Object> {
    args.this.as_object().ok_or_else(|| incompatible_receiver(vm, args))
}

#[cold]
fn incompatible_receiver(vm: &Vm, args: &Arguments<'_>) -> Thrown {
    let name = args.callee.name.to_rust_string(vm);
    let separator = if name.starts_with('[') { "" } else { "." };
    vm.incompatible_receiver(&format!("RegExp.prototype{separator}{}", name.trim_start_matches("get ")), args.this)
}
