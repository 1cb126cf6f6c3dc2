//! The values and functions of the global object that belong to no constructor.

mod escape;
mod uri;

use std::rc::Rc;

use tackjs_runtime::{
    Arguments, Blueprint, Closure, Intrinsic, JsResult, Member, PropertyFlags, Source, StrView, Value, Vm,
};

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

/// The source for code that a script has built as a string.
pub(crate) fn dynamic_source(vm: &Vm, text: StrView<'_>) -> Rc<Source> {
    const FILE_NAME: &str = "<anonymous>";
    vm.note_external_memory(text.len());
    Rc::new(match text {
        StrView::Latin1(_) => Source::new(FILE_NAME, text.to_string()),
        StrView::Utf16(units) => Source::from_utf16(FILE_NAME, units),
    })
}

/// <https://tc39.es/ecma262/#sec-eval-x>, when the call is not a direct one.
fn eval(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let Some(text) = args.get(0).as_string() else { return Ok(args.get(0)) };
    let source = dynamic_source(vm, text.view(vm));
    let template = tackjs_bytecode::compile_eval(&source, None, vm.stack_limit());
    let template = template.map_err(|error| vm.compile_error(&source, error))?;
    vm.call(Closure::of_template(vm, template, Value::UNDEFINED).into(), vm.realm().global().into(), &[])
}

/// <https://tc39.es/ecma262/#sec-isfinite-number>
fn is_finite(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_finite().into())
}

/// <https://tc39.es/ecma262/#sec-isnan-number>
fn is_nan(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_nan().into())
}
