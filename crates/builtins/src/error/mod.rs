//! `Error` and its subclasses. The runtime's `error` module records and formats their stack traces.

use tackjs_runtime::error::ErrorData;
use tackjs_runtime::{Arguments, Array, Blueprint, Intrinsic, JsResult, Member, Object, PropertyFlags, Value, Vm};

/// Declares `GLOBALS` and `blueprint` for `Error` and the listed subclasses.
macro_rules! errors {
    ($($name:literal, $length:literal: $constructor:ident, $prototype:ident, $construct:ident;)*) => {
        pub(crate) const GLOBALS: &[Member] =
            &[Member::intrinsic("Error", Intrinsic::Error), $(Member::intrinsic($name, Intrinsic::$constructor)),*];

        pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
            Some(match id {
                Intrinsic::Error => &CONSTRUCTOR,
                Intrinsic::ErrorPrototype => &PROTOTYPE,
                $(Intrinsic::$constructor => {
                    static SUBCLASS: Blueprint = Blueprint::constructor(
                        $name,
                        $length,
                        |vm, args| $construct(vm, args, Intrinsic::$prototype),
                        Some(Intrinsic::$prototype),
                        &[],
                    )
                    .inheriting(Some(Intrinsic::Error));
                    &SUBCLASS
                }
                Intrinsic::$prototype => {
                    static SUBCLASS_PROTOTYPE: Blueprint = Blueprint::object(&[
                        Member::intrinsic("constructor", Intrinsic::$constructor),
                        Member::text("name", $name),
                        Member::text("message", ""),
                    ])
                    .inheriting(Some(Intrinsic::ErrorPrototype));
                    &SUBCLASS_PROTOTYPE
                })*
                _ => return None,
            })
        }
    };
}

errors! {
    "AggregateError", 2: AggregateError, AggregateErrorPrototype, construct_aggregate;
    "EvalError", 1: EvalError, EvalErrorPrototype, construct;
    "RangeError", 1: RangeError, RangeErrorPrototype, construct;
    "ReferenceError", 1: ReferenceError, ReferenceErrorPrototype, construct;
    "SuppressedError", 3: SuppressedError, SuppressedErrorPrototype, construct_suppressed;
    "SyntaxError", 1: SyntaxError, SyntaxErrorPrototype, construct;
    "TypeError", 1: TypeError, TypeErrorPrototype, construct;
    "URIError", 1: UriError, UriErrorPrototype, construct;
}

pub(crate) const HELPERS: &[Member] = &[];

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Error",
    1,
    |vm, args| construct(vm, args, Intrinsic::ErrorPrototype),
    Some(Intrinsic::ErrorPrototype),
    &[
        Member::method("captureStackTrace", 2, capture_stack_trace),
        Member::method("isError", 1, is_error),
        Member::constant("stackTraceLimit", 10.0).with_flags(PropertyFlags::DATA),
    ],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Error),
    Member::text("name", "Error"),
    Member::text("message", ""),
    Member::method("toString", 0, to_string),
]);

/// An error with this message, and with the cause from `options`.
fn create(vm: &Vm, args: &Arguments<'_>, default: Intrinsic, message: Value, options: Value) -> JsResult<Object> {
    let prototype = vm.prototype_for(args.new_target, default)?;
    let message = (!message.is_undefined()).then(|| message.to_string(vm)).transpose()?;
    let error = vm.construct_error(prototype, message, args.new_target);
    if let Some(options) = options.as_object()
        && options.has_property(vm, vm.names.cause)?
    {
        error.put(vm, vm.names.cause, options.get(vm, vm.names.cause)?, PropertyFlags::HIDDEN);
    }
    Ok(error)
}

/// <https://tc39.es/ecma262/#sec-error-message>
fn construct(vm: &Vm, args: &Arguments<'_>, default: Intrinsic) -> JsResult<Value> {
    create(vm, args, default, args.get(0), args.get(1)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn construct_aggregate(vm: &Vm, args: &Arguments<'_>, default: Intrinsic) -> JsResult<Value> {
    let error = create(vm, args, default, args.get(1), args.get(2))?;
    let errors = Array::from_list(vm, vm.iterable_to_list(args.get(0))?);
    error.put(vm, vm.key("errors"), errors.object(), PropertyFlags::HIDDEN);
    Ok(error.into())
}

/// <https://tc39.es/ecma262/#sec-suppressederror>
fn construct_suppressed(vm: &Vm, args: &Arguments<'_>, default: Intrinsic) -> JsResult<Value> {
    let error = create(vm, args, default, args.get(2), Value::UNDEFINED)?;
    error.put(vm, vm.key("error"), args.get(0), PropertyFlags::HIDDEN);
    error.put(vm, vm.key("suppressed"), args.get(1), PropertyFlags::HIDDEN);
    Ok(error.into())
}

/// <https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions>
fn capture_stack_trace(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let invalid = || vm.type_error(format!("Invalid argument {}", vm.describe(args.get(0))));
    vm.capture_stack_trace(args.get(0).as_object().ok_or_else(invalid)?, args.get(1).as_callable())?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-error.iserror>
fn is_error(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(args.get(0).instance::<ErrorData>(vm).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-error.prototype.tostring>
fn to_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let error = args.this.as_object().ok_or_else(|| vm.incompatible_receiver("Error.prototype.toString", args.this))?;
    error.error_heading(vm).map(Value::from)
}
