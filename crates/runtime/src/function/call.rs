//! Call and Construct.

use tackjs_bytecode::FunctionFlags;

use super::{Closure, Known};
use crate::{Intrinsic, JsResult, Object, Realm, Thrown, Value, Vm};

impl Closure {
    /// Runs the function through its entry.
    #[inline(always)]
    pub fn invoke(&self, vm: &Vm, this: Value, arguments: &[Value], new_target: Value) -> JsResult<Value> {
        let caller = vm.top_frame.get();
        // SAFETY: the entry is this closure's, and the arguments outlive the call.
        let result = unsafe {
            self.code.entry.get()(vm, self.object().into(), this, arguments.len(), arguments.as_ptr(), new_target)
        };
        vm.top_frame.set(caller);
        if result == Value::THROWN { Err(Thrown(())) } else { Ok(result) }
    }
}

impl Vm {
    /// The most arguments in one call.
    pub const MAX_ARGUMENTS: usize = 1 << 24;

    /// Calls a function. Nothing may change `arguments` until it returns, so they cannot be an array's elements.
    #[inline]
    pub fn call(&self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        match callee.downcast::<Closure>() {
            Some(closure) => closure.invoke(self, this, arguments, Value::UNDEFINED),
            None => self.call_other(callee, this, arguments),
        }
    }

    #[inline]
    fn call_other(&self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        let Some(object) = callee.as_callable() else { return Err(self.not_callable(callee)) };
        match (object.as_native(), object.exotic_class(self)) {
            (Some(native), _) => native.invoke(self, this, arguments, None),
            (_, Some(exotic)) => self.check_stack_and_poll().and_then(|()| exotic.call(self, object, this, arguments)),
            _ => Err(self.not_callable(callee)),
        }
    }

    /// Constructs. `new_target` is the callee itself, or is known to be a constructor.
    pub fn construct(&self, callee: Value, arguments: &[Value], new_target: Value) -> JsResult<Object> {
        let (Some(object), Some(target)) = (callee.as_constructor(self), new_target.as_object()) else {
            return Err(self.not_constructor(callee));
        };
        let (result, receiver) = if let Some(closure) = object.as_closure() {
            let receiver = closure.new_receiver(self, target)?;
            (closure.invoke(self, receiver, arguments, new_target)?, receiver)
        } else if let Some(native) = object.as_native() {
            (native.invoke(self, Value::UNDEFINED, arguments, Some(target))?, Value::UNDEFINED)
        } else {
            self.check_stack_and_poll()?;
            let exotic = object.exotic_class(self).ok_or_else(|| self.not_constructor(callee))?;
            return exotic.construct(self, object, arguments, target);
        };
        result.as_object().or(receiver.as_object()).ok_or_else(|| self.type_error("A constructor returned no object"))
    }

    /// GetPrototypeFromConstructor. Without a constructor, it is this realm's `default`.
    pub fn prototype_for(&self, new_target: Option<Object>, default: Intrinsic) -> JsResult<Object> {
        let Some(new_target) = new_target else { return Ok(self.intrinsic(default)) };
        match new_target.get(self, self.names.prototype)?.as_object() {
            Some(prototype) => Ok(prototype),
            None => Ok(new_target.function_realm(self)?.intrinsic(self, default)),
        }
    }

    /// SpeciesConstructor.
    pub fn species_constructor(&self, object: Object, default: Intrinsic) -> JsResult<Object> {
        let constructor = object.get(self, self.names.constructor)?;
        let species = match constructor.as_object() {
            Some(constructor) => constructor.get(self, self.symbols.species)?,
            None if constructor.is_undefined() => constructor,
            None => return Err(self.type_error("The .constructor property is not an object")),
        };
        if species.is_nullish() {
            return Ok(self.intrinsic(default));
        }
        species
            .as_constructor(self)
            .ok_or_else(|| self.type_error("object.constructor[Symbol.species] is not a constructor"))
    }
}

impl Object {
    pub fn is_constructor(self, vm: &Vm) -> bool {
        match (self.as_closure(), self.as_native()) {
            (Some(closure), _) => closure.code.flags.contains(FunctionFlags::CONSTRUCTOR),
            (_, Some(native)) => native.is_constructor,
            _ => self.exotic_class(vm).is_some_and(|exotic| exotic.is_constructor(vm, self)),
        }
    }

    /// GetFunctionRealm.
    pub fn function_realm(self, vm: &Vm) -> JsResult<Realm> {
        match (self.as_closure(), self.as_native(), self.exotic_class(vm)) {
            (Some(closure), ..) => Ok(closure.code.realm),
            (_, Some(native), _) => Ok(native.realm),
            (.., Some(exotic)) => vm.check_stack().and_then(|()| exotic.function_realm(vm, self)),
            _ => Ok(vm.realm()),
        }
    }
}

impl Value {
    #[inline]
    pub fn as_constructor(self, vm: &Vm) -> Option<Object> {
        self.as_callable().filter(|object| object.is_constructor(vm))
    }

    /// What built-in function this is, if it is a known one.
    #[inline]
    pub fn known(self) -> Option<Known> {
        self.downcast::<super::NativeFunction>()?.known.copied()
    }

    /// The function, or a TypeError.
    #[inline]
    pub fn require_callable(self, vm: &Vm) -> JsResult<Value> {
        if self.is_callable() {
            Ok(self)
        } else {
            Err(vm.type_error(format!("{} is not a function", vm.describe(self))))
        }
    }
}
