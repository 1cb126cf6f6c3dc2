//! The prototypes of generators, asynchronous functions and asynchronous generators.

mod asynchronous;
mod constructors;

use tackjs_runtime::language::Generator;
use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, PropertyFlags, ResumeMode, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::GeneratorFunction => &constructors::GENERATOR,
        Intrinsic::AsyncFunction => &constructors::ASYNC,
        Intrinsic::AsyncGeneratorFunction => &constructors::ASYNC_GENERATOR,
        Intrinsic::GeneratorFunctionPrototype => &GENERATOR_FUNCTION_PROTOTYPE,
        Intrinsic::GeneratorPrototype => &GENERATOR_PROTOTYPE,
        Intrinsic::AsyncFunctionPrototype => &ASYNC_FUNCTION_PROTOTYPE,
        Intrinsic::AsyncGeneratorFunctionPrototype => &ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        Intrinsic::AsyncGeneratorPrototype => &asynchronous::GENERATOR_PROTOTYPE,
        Intrinsic::AsyncIteratorPrototype => &asynchronous::ITERATOR_PROTOTYPE,
        Intrinsic::AsyncFromSyncIteratorPrototype => &asynchronous::FROM_SYNC_PROTOTYPE,
        _ => return None,
    })
}

/// A `constructor` or `prototype` property, which is not writable on these objects.
const fn link(key: &'static str, id: Intrinsic) -> Member {
    Member::intrinsic(key, id).with_flags(PropertyFlags::CONFIGURABLE)
}

/// <https://tc39.es/ecma262/#sec-properties-of-the-generatorfunction-prototype-object>
static GENERATOR_FUNCTION_PROTOTYPE: Blueprint = Blueprint::object(&[
    link("prototype", Intrinsic::GeneratorPrototype),
    link("constructor", Intrinsic::GeneratorFunction),
    Member::tag("GeneratorFunction"),
])
.inheriting(Some(Intrinsic::FunctionPrototype));

/// <https://tc39.es/ecma262/#sec-async-function-prototype-properties>
static ASYNC_FUNCTION_PROTOTYPE: Blueprint =
    Blueprint::object(&[link("constructor", Intrinsic::AsyncFunction), Member::tag("AsyncFunction")])
        .inheriting(Some(Intrinsic::FunctionPrototype));

/// <https://tc39.es/ecma262/#sec-properties-of-asyncgeneratorfunction-prototype>
static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Blueprint = Blueprint::object(&[
    link("prototype", Intrinsic::AsyncGeneratorPrototype),
    link("constructor", Intrinsic::AsyncGeneratorFunction),
    Member::tag("AsyncGeneratorFunction"),
])
.inheriting(Some(Intrinsic::FunctionPrototype));

/// <https://tc39.es/ecma262/#sec-properties-of-generator-prototype>
static GENERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[
    link("constructor", Intrinsic::GeneratorFunctionPrototype),
    Member::method("next", 1, |vm, arguments| resume(vm, arguments, ResumeMode::Next, "next")),
    Member::method("return", 1, |vm, arguments| resume(vm, arguments, ResumeMode::Return, "return")),
    Member::method("throw", 1, |vm, arguments| resume(vm, arguments, ResumeMode::Throw, "throw")),
    Member::tag("Generator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

#[inline]
fn resume(vm: &Vm, arguments: &Arguments<'_>, mode: ResumeMode, method: &str) -> JsResult<Value> {
    let generator = arguments.this.instance::<Generator>(vm);
    generator.ok_or_else(|| vm.incompatible_receiver(method, arguments.this))?.resume(vm, mode, arguments.get(0))
}
