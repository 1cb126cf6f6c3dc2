//! The values and functions of the global object that belong to no constructor.

mod escape;
mod uri;

use tackjs_runtime::language::indirect_eval;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, PropertyFlags, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[
    Member::computed("globalThis", |vm| vm.realm().global().into()),
    Member::computed("undefined", |_| Value::UNDEFINED).with_flags(PropertyFlags::empty()),
    Member::constant("NaN", f64::NAN),
    Member::constant("Infinity", f64::INFINITY),
    Member::intrinsic("eval", Intrinsic::Eval),
    Member::method("isFinite", 1, is_finite),
    Member::method("isNaN", 1, is_nan),
    Member::method("decodeURI", 1, uri::decode_uri),
    Member::method("decodeURIComponent", 1, uri::decode_uri_component),
    Member::method("encodeURI", 1, uri::encode_uri),
    Member::method("encodeURIComponent", 1, uri::encode_uri_component),
    Member::method("escape", 1, escape::escape),
    Member::method("unescape", 1, escape::unescape),
];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    static EVAL: Blueprint = Blueprint::function("eval", 1, eval);
    (id == Intrinsic::Eval).then_some(&EVAL)
}

/// <https://tc39.es/ecma262/#sec-eval-x>, when the call is not a direct one.
fn eval(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    indirect_eval(vm, args.get(0))
}

/// <https://tc39.es/ecma262/#sec-isfinite-number>
fn is_finite(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_finite().into())
}

/// <https://tc39.es/ecma262/#sec-isnan-number>
fn is_nan(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_nan().into())
}
