//! The constructors that make generators and asynchronous functions from strings. None of them is a global.

use tackjs_runtime::{Blueprint, FunctionFlags, Intrinsic, NativeFn};

use crate::function::create_dynamic_function;

const fn constructor(name: &'static str, prototype: Intrinsic, function: NativeFn) -> Blueprint {
    Blueprint::constructor(name, 1, function, Some(prototype), &[]).inheriting(Some(Intrinsic::Function))
}

/// <https://tc39.es/ecma262/#sec-generatorfunction-constructor>
pub(super) static GENERATOR: Blueprint =
    constructor("GeneratorFunction", Intrinsic::GeneratorFunctionPrototype, |vm, arguments| {
        create_dynamic_function(vm, arguments, FunctionFlags::GENERATOR)
    });

/// <https://tc39.es/ecma262/#sec-async-function-constructor>
pub(super) static ASYNC: Blueprint =
    constructor("AsyncFunction", Intrinsic::AsyncFunctionPrototype, |vm, arguments| {
        create_dynamic_function(vm, arguments, FunctionFlags::ASYNC)
    });

/// <https://tc39.es/ecma262/#sec-asyncgeneratorfunction-constructor>
pub(super) static ASYNC_GENERATOR: Blueprint =
    constructor("AsyncGeneratorFunction", Intrinsic::AsyncGeneratorFunctionPrototype, |vm, arguments| {
        create_dynamic_function(vm, arguments, FunctionFlags::ASYNC | FunctionFlags::GENERATOR)
    });
