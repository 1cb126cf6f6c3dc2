//! The resources of `using` declarations and of disposable stacks.

use std::cell::Cell;

use crate::{Array, Field, Intrinsic, JsResult, PropertyFlags, Record, Value, Vm, record_class, trace_fields};

/// How the result of a dispose method is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Disposal {
    Sync,
    Async,
    /// An asynchronous declaration that found only `Symbol.dispose`: it waits, but not for the result.
    AsyncFallback,
}

/// Resources that are disposed in reverse order.
pub struct ResourceStack {
    /// For each resource: its value, its method and its [`Disposal`].
    entries: Array,
    /// The exception to throw at the end, or the hole.
    error: Field<Value>,
    /// An `await using` held null or undefined, so that the scope must wait at least once.
    needs_await: Cell<bool>,
    has_awaited: Cell<bool>,
}
trace_fields!(ResourceStack { entries, error });
record_class!(ResourceStack);

impl ResourceStack {
    pub fn new(vm: &Vm) -> Record<ResourceStack> {
        let (needs_await, has_awaited) = Default::default();
        Record::new(
            vm,
            ResourceStack { entries: Array::new(vm, &[]), error: Field::new(Value::HOLE), needs_await, has_awaited },
        )
    }
}

impl Record<ResourceStack> {
    /// Adds a value with its own dispose method. Null and undefined need none.
    pub fn add(self, vm: &Vm, value: Value, is_async: bool) -> JsResult<()> {
        if value.is_nullish() {
            return if is_async { self.push(vm, value, Value::UNDEFINED, Disposal::Async) } else { Ok(()) };
        }
        if !value.is_object() {
            return Err(vm.type_error(format!("{} is not an object and cannot be disposed", vm.describe(value))));
        }
        if is_async && let Some(method) = value.get_method(vm, vm.symbols.async_dispose)? {
            return self.push(vm, value, method, Disposal::Async);
        }
        let method = value.get_method(vm, vm.symbols.dispose)?;
        let method = method.ok_or_else(|| vm.type_error(format!("{} has no dispose method", vm.describe(value))))?;
        self.push(vm, value, method, if is_async { Disposal::AsyncFallback } else { Disposal::Sync })
    }

    /// Adds a function, which is called without a receiver or arguments.
    pub fn add_callback(self, vm: &Vm, callback: Value, is_async: bool) -> JsResult<()> {
        self.push(vm, Value::UNDEFINED, callback, if is_async { Disposal::Async } else { Disposal::Sync })
    }

    fn push(self, vm: &Vm, value: Value, method: Value, disposal: Disposal) -> JsResult<()> {
        [value, method, Value::int32(disposal as i32)].into_iter().try_for_each(|part| self.entries.push(vm, part))
    }

    /// Notes an exception. An earlier one is kept inside a SuppressedError.
    pub fn record_error(self, vm: &Vm, mut error: Value) {
        if !self.error.get().is_hole() {
            let message = vm.string("An error was suppressed during disposal");
            let combined = vm.new_error_with(vm.intrinsic(Intrinsic::SuppressedErrorPrototype), Some(message));
            combined.put(vm, vm.key("error"), error, PropertyFlags::HIDDEN);
            combined.put(vm, vm.key("suppressed"), self.error.get(), PropertyFlags::HIDDEN);
            error = combined.into();
        }
        self.error.set(vm, self, error);
    }

    /// Disposes resources until one gives a value to await; call again after that, and after recording a rejection.
    /// When none is left, throws the recorded exception or gives None.
    pub fn dispose(self, vm: &Vm) -> JsResult<Option<Value>> {
        let owes_await = || !self.has_awaited.get() && self.needs_await.replace(false);
        while let Some(&[value, method, disposal]) = self.entries.elements().last_chunk() {
            let is = |expected: Disposal| disposal.as_number() == Some(f64::from(expected as i32));
            if is(Disposal::Sync) && owes_await() {
                return Ok(Some(Value::UNDEFINED));
            }
            self.entries.resize(vm, self.entries.length() - 3)?;
            if method.is_undefined() {
                self.needs_await.set(true);
                continue;
            }
            let result = match vm.call(method, value, &[]) {
                Ok(result) if is(Disposal::Async) => result,
                Ok(_) if is(Disposal::Sync) => continue,
                Ok(_) => Value::UNDEFINED,
                Err(thrown) => {
                    self.record_error(vm, vm.catch(thrown)?);
                    if !is(Disposal::AsyncFallback) {
                        continue;
                    }
                    Value::UNDEFINED
                }
            };
            self.has_awaited.set(true);
            return Ok(Some(result));
        }
        match self.error.get() {
            _ if owes_await() => Ok(Some(Value::UNDEFINED)),
            Value::HOLE => Ok(None),
            error => Err(vm.throw(error)),
        }
    }
}
