//! Equality, order and `instanceof`.

use std::cmp::Ordering;

use tackjs_bytecode::Comparison;

use super::Hint;
use crate::{JsBigInt, JsResult, Object, Unpacked, Value, Vm};

impl Value {
    /// `===`
    #[inline]
    pub fn strict_equals(self, vm: &Vm, other: Value) -> bool {
        if self.is_number() {
            return self.as_number() == other.as_number();
        }
        self == other || (self.is_cell() && other.is_cell() && self.same_contents(vm, other))
    }

    #[inline]
    fn same_contents(self, vm: &Vm, other: Value) -> bool {
        match self.as_string() {
            Some(string) => other.as_string().is_some_and(|other| string.equals(vm, other)),
            None => self.as_bigint().zip(other.as_bigint()).is_some_and(|(left, right)| left.value() == right.value()),
        }
    }

    #[inline]
    pub fn same_value_zero(self, vm: &Vm, other: Value) -> bool {
        let is_nan = |value: Value| value.as_number().is_some_and(f64::is_nan);
        self.strict_equals(vm, other) || (is_nan(self) && is_nan(other))
    }

    pub fn same_value(self, vm: &Vm, other: Value) -> bool {
        let is_negative_zero = |value| value == Value::double(-0.0);
        self.same_value_zero(vm, other) && is_negative_zero(self) == is_negative_zero(other)
    }

    /// `==`
    pub fn loose_equals(self, vm: &Vm, other: Value) -> JsResult<bool> {
        if self.is_nullish() || other.is_nullish() {
            return Ok(self.is_nullish() && other.is_nullish());
        }
        if self.is_object() && other.is_object() {
            return Ok(self == other);
        }
        let (left, right) = (self.to_primitive(vm, Hint::Default)?, other.to_primitive(vm, Hint::Default)?);
        let is_incomparable = |value: Value| value.is_nullish() || value.as_symbol().is_some();
        if is_incomparable(left) || is_incomparable(right) || (left.is_string() && right.is_string()) {
            return Ok(left.strict_equals(vm, right));
        }
        Ok(left.order(vm, right)? == Some(Ordering::Equal))
    }

    /// How `<` and `>` order two values; None if they are unordered.
    pub fn order(self, vm: &Vm, other: Value) -> JsResult<Option<Ordering>> {
        let (left, right) = (self.to_primitive(vm, Hint::Number)?, other.to_primitive(vm, Hint::Number)?);
        Ok(match (left.unpack(), right.unpack()) {
            (Unpacked::String(left), Unpacked::String(right)) => Some(left.view(vm).cmp(&right.view(vm))),
            (Unpacked::BigInt(left), Unpacked::BigInt(right)) => Some(left.value().cmp(right.value())),
            (Unpacked::BigInt(left), Unpacked::String(right)) => {
                JsBigInt::parse(vm, right.view(vm))?.map(|right| left.value().cmp(right.value()))
            }
            (Unpacked::BigInt(left), _) => left.compare_to_number(right.to_number(vm)?),
            (_, Unpacked::BigInt(_)) => right.order(vm, left)?.map(Ordering::reverse),
            _ => left.to_number(vm)?.partial_cmp(&right.to_number(vm)?),
        })
    }

    #[inline]
    pub fn compare(self, vm: &Vm, comparison: Comparison, other: Value) -> JsResult<bool> {
        Ok(match comparison {
            Comparison::StrictEqual => self.strict_equals(vm, other),
            Comparison::Equal => self.loose_equals(vm, other)?,
            Comparison::Less => self.order(vm, other)?.is_some_and(Ordering::is_lt),
            Comparison::LessEqual => self.order(vm, other)?.is_some_and(Ordering::is_le),
            Comparison::Greater => self.order(vm, other)?.is_some_and(Ordering::is_gt),
            Comparison::GreaterEqual => self.order(vm, other)?.is_some_and(Ordering::is_ge),
        })
    }

    /// `instanceof`
    #[inline]
    pub fn instance_of(self, vm: &Vm, target: Value) -> JsResult<bool> {
        match target.as_callable().and_then(|function| function.construction(vm)) {
            Some(known) if known.has_ordinary_instances => self.inherits_from(vm, known.prototype),
            _ => self.instance_of_any(vm, target),
        }
    }

    fn instance_of_any(self, vm: &Vm, target: Value) -> JsResult<bool> {
        if !target.is_object() {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match target.get_method(vm, vm.symbols.has_instance)? {
            Some(method) => Ok(vm.call(method, target, &[self])?.is_truthy()),
            None if target.is_callable() => self.ordinary_instance_of(vm, target),
            None => Err(vm.type_error("Right-hand side of 'instanceof' is not callable")),
        }
    }

    /// OrdinaryHasInstance.
    pub fn ordinary_instance_of(self, vm: &Vm, function: Value) -> JsResult<bool> {
        let Some(function) = function.as_callable() else { return Ok(false) };
        if let Some(target) = function.exotic_class(vm).and_then(|exotic| exotic.bound_target(vm, function)) {
            return vm.check_stack().and_then(|()| self.instance_of(vm, target.into()));
        }
        if !self.is_object() {
            return Ok(false);
        }
        let prototype = function.get(vm, vm.names.prototype)?;
        let message = || format!("Function has non-object prototype '{}' in instanceof check", vm.describe(prototype));
        self.inherits_from(vm, prototype.as_object().ok_or_else(|| vm.type_error(message()))?)
    }

    /// Whether `prototype` is on this value's prototype chain.
    #[inline]
    pub fn inherits_from(self, vm: &Vm, prototype: Object) -> JsResult<bool> {
        let mut next = self.as_object();
        while let Some(object) = next {
            if object.exotic_class(vm).is_some() {
                // Proxies can make the chain endless.
                vm.poll()?;
            }
            next = object.get_prototype(vm)?;
            if next == Some(prototype) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
