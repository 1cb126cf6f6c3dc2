//! The parts of the language that generated code leaves to the runtime.
//!
//! [`RuntimeFunction`] documents each operation. Only generated code calls them, so the types of their arguments
//! are certain.

mod arguments;
mod async_from_sync;
mod async_function;
mod async_generator;
mod classes;
mod constants;
mod disposal;
mod eval;
mod generator;
mod globals;
mod iteration;
mod properties;
mod with;

pub use async_from_sync::AsyncFromSyncIterator;
pub use async_generator::AsyncGenerator;
pub(crate) use constants::link_constant;
pub use disposal::ResourceStack;
pub use eval::{indirect_eval, source_of};
pub use generator::Generator;
use tackjs_bytecode::{FunctionFlags, MethodFlags, RuntimeFunction};
use tackjs_heap::Gc;

use crate::module::{dynamic_import, import_meta};
use crate::ops::IteratorRecord;
use crate::regexp::new_regexp_from_literal;
use crate::{Array, Closure, Coroutine, ErrorKind, JsResult, Object, Record, Symbol, SymbolKind, Value, Vm};

/// The arguments of a `CallRuntime` instruction.
#[derive(Clone, Copy)]
struct Operands<'a>(&'a [Value]);

impl Operands<'_> {
    fn object(self, index: usize) -> Object {
        self.0[index].as_object().expect("the operand is an object")
    }

    fn list(self, index: usize) -> Array {
        self.object(index).as_array().expect("the operand is an array")
    }

    fn function(self, index: usize) -> Gc<Closure> {
        self.0[index].downcast().expect("the operand is a closure")
    }

    fn record<T: crate::gc::RecordData>(self, index: usize) -> Record<T> {
        Record::from_value(self.0[index]).expect("the operand is a record of this type")
    }

    /// The optimizer may box a whole number as a double.
    fn count(self, index: usize) -> u32 {
        self.0[index].as_number().expect("the operand is a number") as u32
    }

    fn flag(self, index: usize) -> bool {
        self.0[index] == Value::TRUE
    }
}

/// Runs the operation of a `CallRuntime` instruction.
pub fn call_runtime(vm: &Vm, function: RuntimeFunction, arguments: &[Value]) -> JsResult<Value> {
    use RuntimeFunction::*;
    let operands = Operands(arguments);
    let key = |index: usize| arguments[index].to_key(vm);
    let error = |kind, message: &str| vm.new_error(kind, message).into();
    let nothing = |(): ()| Value::UNDEFINED;
    Ok(match function {
        NewTypeError => error(ErrorKind::Type, &arguments[0].to_string(vm)?.to_rust_string(vm)),
        NewReferenceError => error(ErrorKind::Reference, &arguments[0].to_string(vm)?.to_rust_string(vm)),
        NewNotIterableError => {
            let what = if operands.flag(1) { "async iterable" } else { "iterable" };
            error(ErrorKind::Type, &format!("{} is not {what}", vm.describe_subject(arguments[0])))
        }
        NewIteratorResultError => {
            error(ErrorKind::Type, &format!("Iterator result {} is not an object", vm.describe(arguments[0])))
        }
        NewDestructuringError => {
            let (subject, value) = (vm.describe_subject(arguments[0]), vm.describe(arguments[0]));
            error(ErrorKind::Type, &format!("Cannot destructure '{subject}' as it is {value}."))
        }
        NewConstructorResultError => vm.constructor_result_error(arguments[0]).into(),

        ToObject => arguments[0].to_object(vm)?.into(),
        NewRegExp => new_regexp_from_literal(vm, arguments[0])?.into(),
        Delete => properties::delete(vm, arguments[0].to_object(vm)?, key(1)?, operands.flag(2))?.into(),
        GetSuperKeyed => {
            properties::super_base(vm, arguments[0], arguments[1], false)?.get_for(vm, key(1)?, arguments[2])?
        }
        SetSuper => {
            let base = properties::super_base(vm, arguments[0], arguments[1], true)?;
            nothing(properties::set_super(vm, base, key(1)?, arguments[2], arguments[3], operands.flag(4))?)
        }
        SetLiteralPrototype => {
            properties::set_literal_prototype(vm, operands.object(0), arguments[1]);
            Value::UNDEFINED
        }
        CopyProperties => {
            let excluded = arguments[2].as_object().and_then(Object::as_array);
            properties::copy_properties(vm, operands.object(0), arguments[1], excluded)?.into()
        }
        AppendSpread => nothing(iteration::append_spread(vm, operands.list(0), arguments[1])?),
        CallWithList => vm.call(arguments[0], arguments[1], iteration::as_arguments(vm, operands.list(2))?)?,
        ConstructWithList => {
            vm.construct(arguments[0], iteration::as_arguments(vm, operands.list(2))?, arguments[1])?.into()
        }

        SetFunctionName => nothing(classes::set_function_name(vm, operands.object(0), key(1)?, "")?),
        DefineMethod => {
            let flags = MethodFlags::from_bits_retain(operands.count(3) as i32);
            nothing(classes::define_method(vm, operands.object(0), key(1)?, operands.object(2), flags)?)
        }
        InitializeClass => classes::initialize_class(vm, operands.object(0), arguments[1])?.into(),
        NewPrivateName => Symbol::new(vm, SymbolKind::Private, arguments[0].as_string()).into(),

        DeclareGlobals => {
            nothing(globals::declare(vm, std::array::from_fn(|index| operands.list(index)), operands.flag(6))?)
        }
        InitializeGlobal => {
            globals::initialize(vm, key(0)?, arguments[1]);
            Value::UNDEFINED
        }
        SetGlobalBlockFunction => nothing(globals::set_block_function(vm, key(0)?, arguments[1])?),
        DeleteGlobal => globals::delete(vm, key(0)?)?.into(),
        NewVariableObject => Object::with_prototype(vm, None).into(),
        HasWithBinding => with::has_binding(vm, operands.object(0), key(1)?)?.into(),
        GetObjectBinding => with::get_binding(vm, operands.object(0), key(1)?, operands.flag(2))?,
        SetObjectBinding => {
            nothing(with::set_binding(vm, operands.object(0), key(1)?, arguments[2], operands.flag(3))?)
        }
        ResolveEval => {
            eval::resolve(vm, arguments[0], arguments[1], arguments[2], operands.function(3), operands.count(4))?
        }
        MapArguments => arguments::map(vm, operands.object(0), arguments[1], operands.list(2))?.into(),

        TakeValues => iteration::take_values(vm, arguments[0], operands.count(1))?.into(),
        CloseIterator => {
            nothing(iteration::close(vm, operands.object(0), arguments[1], arguments[2], operands.flag(3))?)
        }
        NewAsyncFromSyncIterator => {
            AsyncFromSyncIterator::create(vm, IteratorRecord { iterator: operands.object(0), next: arguments[1] })
                .into()
        }

        NewCoroutine => async_function::new_coroutine(vm, operands.function(0)).to_value(),
        NewGenerator => match operands.record::<Coroutine>(0) {
            coroutine if coroutine.function.code.flags.contains(FunctionFlags::ASYNC) => {
                AsyncGenerator::create(vm, coroutine)?.into()
            }
            coroutine => Generator::create(vm, coroutine)?.into(),
        },
        Await => async_function::await_value(vm, operands.record(0), arguments[1])?,
        ResolveAsync => async_function::settle(vm, operands.record(0), Ok(arguments[1]))?,
        RejectAsync => async_function::settle(vm, operands.record(0), Err(arguments[1]))?,

        NewResourceStack => ResourceStack::new(vm).to_value(),
        AddResource => nothing(operands.record::<ResourceStack>(0).add(vm, arguments[1], operands.flag(2))?),
        RecordDisposalError => {
            operands.record::<ResourceStack>(0).record_error(vm, arguments[1]);
            Value::UNDEFINED
        }
        DisposeResources => operands.record::<ResourceStack>(0).dispose(vm)?.unwrap_or(Value::HOLE),

        ImportMeta => import_meta(vm, &operands.function(0))?.into(),
        DynamicImport => dynamic_import(vm, &operands.function(0), arguments[1], arguments[2])?.into(),
    })
}
