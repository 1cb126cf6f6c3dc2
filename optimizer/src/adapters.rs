//! Bridges between a function's two entries: the general one, and the one that takes its parameters in registers.

use tackjs_runtime::function::Entry;
use tackjs_runtime::{Closure, Gc, Value, Vm};

macro_rules! adapters {
    ($($arity:literal: $($name:ident)*;)*) => {
        /// The most parameters that a register entry takes.
        pub(crate) const MAX_DIRECT_PARAMETERS: usize = [$($arity),*].len() - 1;

        /// A general entry that goes on to the function's register entry.
        pub(crate) fn to_direct(arity: usize) -> Entry {
            [$({
                type Direct = extern "C" fn(Value, Value $(, $name: Value)*) -> Value;
                unsafe extern "C" fn enter(
                    _: &Vm, callee: Value, this: Value, count: usize, arguments: *const Value, _: Value,
                ) -> Value {
                    // SAFETY: this is the entry only of closures whose register entry takes this many parameters.
                    unsafe {
                        let arguments = std::slice::from_raw_parts(arguments, count);
                        let argument = |at: usize| arguments.get(at).copied().unwrap_or(Value::UNDEFINED);
                        let [$($name),*]: [Value; $arity] = std::array::from_fn(argument);
                        let address = Gc::<Closure>::from_address(callee.bits() as usize).code.direct_entry.get();
                        std::mem::transmute::<usize, Direct>(address)(callee, this $(, $name)*)
                    }
                }
                enter as Entry
            }),*][arity]
        }

        /// A register entry that goes on to the function's general entry.
        pub(crate) fn from_direct(arity: usize) -> usize {
            [$({
                extern "C" fn enter(callee: Gc<Closure>, this: Value $(, $name: Value)*) -> Value {
                    callee.invoke(callee.code.vm(), this, &[$($name),*], Value::UNDEFINED).unwrap_or(Value::THROWN)
                }
                enter as *const () as usize
            }),*][arity]
        }
    };
}

adapters! {
    0: ;
    1: a;
    2: a b;
    3: a b c;
    4: a b c d;
    5: a b c d e;
    6: a b c d e f;
}
