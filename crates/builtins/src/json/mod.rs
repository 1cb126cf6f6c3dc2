//! `JSON`: <https://tc39.es/ecma262/#sec-json-object>

mod output;
mod parse;
mod raw;
mod revive;
mod scan;
mod shapes;
mod stringify;
mod syntax_error;

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, JsString, KeyList, Member, Object, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("JSON", Intrinsic::Json)];
pub(crate) const HELPERS: &[Member] = &[];

/// The value of a JSON text.
pub(crate) fn parse_text(vm: &Vm, text: JsString) -> JsResult<Value> {
    parse::parse(vm, text, None)
}

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    (id == Intrinsic::Json).then_some(&JSON)
}

static JSON: Blueprint = Blueprint::object(&[
    Member::method("parse", 2, parse),
    Member::method("stringify", 3, stringify::stringify),
    Member::method("rawJSON", 1, raw::raw_json),
    Member::method("isRawJSON", 1, raw::is_raw_json),
    Member::tag("JSON"),
]);

/// <https://tc39.es/ecma262/#sec-json.parse>
fn parse(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    if args.get(1).is_callable() {
        revive::parse_and_revive(vm, text, args.get(1))
    } else {
        parse::parse(vm, text, None)
    }
}

/// The object that a reviver or a replacer finds the whole value in, under the empty key.
fn root_holder(vm: &Vm, value: Value) -> JsResult<Object> {
    let holder = Object::new(vm);
    holder.create_data_property(vm, vm.names.empty, value)?;
    Ok(holder)
}

fn enumerable_string_keys(vm: &Vm, object: Object) -> JsResult<KeyList> {
    let mut keys = KeyList::default();
    for key in object.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
        vm.poll()?;
        if object.get_own_property(vm, key)?.is_some_and(|own| own.is_enumerable()) {
            keys.push(vm, key);
        }
    }
    Ok(keys)
}
