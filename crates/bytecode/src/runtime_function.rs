//! The operations behind `CallRuntime`.

use crate::operand::{Operand, plain_operand};

/// An operation too rare or too large to have an opcode. Each gives undefined unless its line says otherwise.
/// `function` is always the running function, and a "list" is a dense array that scripts never see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum RuntimeFunction {
    /// `(message)`: gives a new TypeError.
    NewTypeError,
    /// `(message)`: gives a new ReferenceError.
    NewReferenceError,
    /// `(value, is_async)`: gives a TypeError that says the instruction's subject is not iterable.
    NewNotIterableError,
    /// `(value)`: gives a TypeError that says an iterator or its result is not an object.
    NewIteratorResultError,
    /// `(value)`: gives a TypeError that says the instruction's subject, null or undefined, cannot be destructured.
    NewDestructuringError,
    /// `(value)`: gives the error, of the caller's realm, for a derived constructor that ends with a primitive, or
    /// with the hole as its `this`.
    NewConstructorResultError,

    /// `(value)`: gives ToObject of the value.
    ToObject,
    /// `(literal)`: gives a new RegExp for a linked `Constant::RegExp`.
    NewRegExp,
    /// `(object, key, strict)`: gives the result of `delete object[key]`.
    Delete,
    /// `(object, key, this)`: `GetSuper` with a computed key.
    GetSuperKeyed,
    /// `(object, key, value, this, strict)`: assigns through `object` with `this` as the receiver.
    SetSuper,
    /// `(object, value)`: makes the value the prototype of a new literal, if it is an object or null.
    SetLiteralPrototype,
    /// `(target, source, excluded)`: copies the own enumerable properties whose keys are not in the list, if any.
    /// Gives the target, or an equal object that takes its place.
    CopyProperties,
    /// `(array, iterable)`: appends all values of the iterable.
    AppendSpread,
    /// `(callee, this, list)`: gives the result of the call.
    CallWithList,
    /// `(callee, new_target, list)`: gives the result of the construction.
    ConstructWithList,

    /// `(closure, key)`: names a new function after a property key.
    SetFunctionName,
    /// `(object, key, closure, flags)`: defines a method or an accessor as the `MethodFlags` say.
    DefineMethod,
    /// `(constructor, heritage)`: checks the heritage, which is the hole if there is none, sets the prototype of
    /// the constructor, and gives its new `prototype` object.
    InitializeClass,
    /// `(description)`: gives a new private symbol.
    NewPrivateName,

    /// `(lets, constants, function_names, functions, variables, block_functions, deletable)`: checks and creates the
    /// global bindings of a script or an `eval`. All but the last are lists. A function in a block gets a
    /// variable only if that conflicts with nothing.
    DeclareGlobals,
    /// `(name, value)`: ends the dead zone of a global `let`, `const` or class.
    InitializeGlobal,
    /// `(name, value)`: assigns to the variable of a function in a block, if `DeclareGlobals` made one.
    SetGlobalBlockFunction,
    /// `(name)`: gives the result of `delete name` for a global.
    DeleteGlobal,
    /// `()`: gives an object without a prototype, for the variables that `eval` declares.
    NewVariableObject,
    /// `(object, name)`: gives whether a `with` object has the name and does not list it as unscopable.
    HasWithBinding,
    /// `(object, name, strict)`: reads a variable that was found in an object.
    GetObjectBinding,
    /// `(object, name, value, strict)`: writes a variable that was found in an object.
    SetObjectBinding,
    /// `(callee, text, scope, function, site)`: if the callee is this realm's `eval` and the text is a string, gives
    /// a closure over `scope` that runs it. Otherwise gives the callee. `site` indexes `Bytecode::eval_sites`.
    ResolveEval,
    /// `(arguments, scope, slots)`: gives an object like the new sloppy `arguments`, with each element tied to the
    /// slot that the list has at its index. A negative slot ties nothing.
    MapArguments,

    /// `(iterable, count)`: gives a list of the first values, padded with undefined, and closes the iterator.
    TakeValues,
    /// `(iterator, next, index, quiet)`: closes an iterator; a `quiet` close drops any exception. If `next` is the
    /// hole, `iterator` is an array, and what is closed is an array iterator that stands at `index`.
    CloseIterator,
    /// `(iterator, next)`: gives an asynchronous iterator over a synchronous one.
    NewAsyncFromSyncIterator,

    /// `(function)`: gives the hidden state that `Suspend` saves the function in.
    NewCoroutine,
    /// `(coroutine)`: gives the generator or asynchronous generator that drives the coroutine.
    NewGenerator,
    /// `(coroutine, value)`: arranges to resume the coroutine when the value settles. Gives what the following
    /// `Suspend` returns: the promise of an asynchronous function.
    Await,
    /// `(coroutine, value)`: resolves the promise of an asynchronous function, and gives it.
    ResolveAsync,
    /// `(coroutine, reason)`: rejects the promise of an asynchronous function, and gives it.
    RejectAsync,

    /// `()`: gives an empty stack for the `using` declarations of one scope.
    NewResourceStack,
    /// `(stack, value, is_async)`: looks up the value's dispose method and pushes it.
    AddResource,
    /// `(stack, error)`: notes an exception, which suppresses any earlier one.
    RecordDisposalError,
    /// `(stack)`: disposes resources until one gives a value to await, and gives that. When none is left, throws
    /// the noted exception or gives the hole.
    DisposeResources,

    /// `(function)`: gives `import.meta` of the module that the function's source is.
    ImportMeta,
    /// `(function, specifier, options)`: gives the promise of `import()`.
    DynamicImport,
}
plain_operand!(RuntimeFunction, u8, |value| value as u8);

bitflags::bitflags! {
    /// The last argument of `RuntimeFunction::DefineMethod`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MethodFlags: i32 {
        const GETTER = 1;
        const SETTER = 1 << 1;
        const ENUMERABLE = 1 << 2;
        /// The key is computed, so the function still needs its name.
        const UNNAMED = 1 << 3;
    }
}
