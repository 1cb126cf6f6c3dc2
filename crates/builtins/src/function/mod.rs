//! `Function` and its prototype.

mod bound;
mod dynamic;

use tackjs_runtime::{
    Arguments, Blueprint, FunctionFlags, IntegrityLevel, Intrinsic, JsResult, JsString, Known, Member, NativeFunction,
    Object, OwnProperty, PropertyFlags, StringBuilder, Value, Vm,
};

pub(crate) use self::dynamic::create_dynamic_function;

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Function", Intrinsic::Function)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::Function => &CONSTRUCTOR,
        Intrinsic::FunctionPrototype => &PROTOTYPE,
        Intrinsic::ThrowTypeError => &THROWER,
        _ => return None,
    })
}

static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("Function", 1, construct, Some(Intrinsic::FunctionPrototype), &[]);

static PROTOTYPE: Blueprint = Blueprint::function("", 0, |_, _| Ok(Value::UNDEFINED))
    .inheriting(Some(Intrinsic::ObjectPrototype))
    .with_members(&[
        restricted("arguments"),
        restricted("caller"),
        Member::intrinsic("constructor", Intrinsic::Function),
        Member::method("apply", 2, apply).known(&Known::FunctionApply),
        Member::method("bind", 1, bound::bind),
        Member::method("call", 1, call).known(&Known::FunctionCall),
        Member::method("toString", 0, to_string),
        Member::method("Symbol.hasInstance", 1, has_instance)
            .known(&Known::FunctionHasInstance)
            .with_flags(PropertyFlags::empty()),
    ]);

static THROWER: Blueprint = Blueprint::custom(new_thrower, &[]);

/// A property whose getter and setter both throw.
const fn restricted(key: &'static str) -> Member {
    let accessors = |vm: &Vm| {
        let thrower = vm.intrinsic(Intrinsic::ThrowTypeError).into();
        OwnProperty::with_accessors(vm, thrower, thrower, PropertyFlags::CONFIGURABLE).value
    };
    Member::computed(key, accessors).with_flags(PropertyFlags::ACCESSOR.union(PropertyFlags::CONFIGURABLE))
}

fn new_thrower(vm: &Vm) -> Object {
    let thrower = NativeFunction::create(vm, "", 0, throw_type_error, Value::UNDEFINED);
    thrower.set_integrity_level(vm, IntegrityLevel::Frozen).expect("only an exotic object can throw");
    thrower
}

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
fn throw_type_error(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    // Old code reads `caller` and `arguments` of sloppy functions, which other engines give such properties.
    let function = args.this.as_object().and_then(Object::as_closure);
    if function.is_some_and(|function| function.code.flags == FunctionFlags::CONSTRUCTOR) {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments \
         objects for calls to them",
    ))
}

/// <https://tc39.es/ecma262/#sec-function-p1-p2-pn-body>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    create_dynamic_function(vm, args, FunctionFlags::empty())
}

/// The value, if it is a function that `method` can apply.
#[inline]
pub(crate) fn require_applicable(vm: &Vm, value: Value, method: &str) -> JsResult<Value> {
    if value.is_callable() {
        return Ok(value);
    }
    Err(vm.type_error(format!("{method} was called on {}, which is not a function", vm.describe(value))))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>
fn apply(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let function = require_applicable(vm, args.this, "Function.prototype.apply")?;
    match args.get(1) {
        list if list.is_nullish() => vm.call(function, args.get(0), &[]),
        list => vm.call(function, args.get(0), &list.to_argument_list(vm)?),
    }
}

/// <https://tc39.es/ecma262/#sec-function.prototype.call>
fn call(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    vm.call(require_applicable(vm, args.this, "Function.prototype.call")?, args.get(0), args.rest(1))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let Some(function) = args.this.as_callable() else {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    };
    let name = match function.as_closure() {
        Some(closure) if !closure.code.flags.contains(FunctionFlags::BUILTIN) => {
            let template = &closure.code.template;
            return Ok(JsString::from_text(vm, &template.source().text(template.span())).into());
        }
        Some(closure) => Some(JsString::from_text(vm, closure.code.template.name())),
        None => function.as_native().map(|native| native.name),
    };
    let mut text = StringBuilder::new();
    text.push_str("function ");
    // The text must have the form of a function, which a name such as `get $&` would break.
    let fits =
        |unit: u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || b"$_ [.]".contains(&byte));
    name.filter(|name| name.view(vm).units().all(fits)).inspect(|&name| text.push_string(vm, name));
    text.push_str("() { [native code] }");
    text.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    args.get(0).ordinary_instance_of(vm, args.this).map(Value::from)
}
