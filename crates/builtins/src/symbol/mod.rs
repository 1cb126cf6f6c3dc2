//! `Symbol` and its prototype.

mod registry;

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, PropertyFlags, Symbol, SymbolKind, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Symbol", Intrinsic::Symbol)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::Symbol => Some(&CONSTRUCTOR),
        Intrinsic::SymbolPrototype => Some(&PROTOTYPE),
        _ => None,
    }
}

macro_rules! well_known {
    ($key:literal, $field:ident) => {
        Member::computed($key, |vm| vm.symbols.$field.to_value(vm)).with_flags(PropertyFlags::empty())
    };
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Symbol",
    0,
    construct,
    Some(Intrinsic::SymbolPrototype),
    &[
        Member::method("for", 1, symbol_for),
        Member::method("keyFor", 1, key_for),
        well_known!("asyncDispose", async_dispose),
        well_known!("asyncIterator", async_iterator),
        well_known!("dispose", dispose),
        well_known!("hasInstance", has_instance),
        well_known!("isConcatSpreadable", is_concat_spreadable),
        well_known!("iterator", iterator),
        well_known!("match", match_),
        well_known!("matchAll", match_all),
        well_known!("replace", replace),
        well_known!("search", search),
        well_known!("species", species),
        well_known!("split", split),
        well_known!("toPrimitive", to_primitive),
        well_known!("toStringTag", to_string_tag),
        well_known!("unscopables", unscopables),
    ],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Symbol),
    Member::method("toString", 0, to_string),
    Member::method("valueOf", 0, value_of),
    Member::getter("description", description),
    Member::tag("Symbol"),
    Member::method("Symbol.toPrimitive", 1, to_primitive).with_flags(PropertyFlags::CONFIGURABLE),
]);

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.new_target.is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = (!args.get(0).is_undefined()).then(|| args.get(0).to_string(vm)).transpose()?;
    Ok(Symbol::new(vm, SymbolKind::Unique, description).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn symbol_for(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(registry::symbol_for(vm, args.get(0).to_string(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let not_symbol = || vm.type_error(format!("{} is not a symbol", vm.describe(args.get(0))));
    let symbol = args.get(0).as_symbol().ok_or_else(not_symbol)?;
    Ok(symbol.description().filter(|_| symbol.is(SymbolKind::Registered)).map_or(Value::UNDEFINED, Value::from))
}

fn this_symbol(vm: &Vm, this: Value, member: &str) -> JsResult<Symbol> {
    let primitive = this.as_object().and_then(|object| object.wrapped_value(vm)).unwrap_or(this);
    let mismatch = || vm.type_error(format!("Symbol.prototype{member} requires that 'this' be a Symbol"));
    primitive.as_symbol().ok_or_else(mismatch)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.description>
fn description(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(this_symbol(vm, args.this, ".description")?.description().map_or(Value::UNDEFINED, Value::from))
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    this_symbol(vm, args.this, ".toString")?.descriptive_string(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.valueof>
fn value_of(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    this_symbol(vm, args.this, ".valueOf").map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    this_symbol(vm, args.this, "[Symbol.toPrimitive]").map(Value::from)
}
