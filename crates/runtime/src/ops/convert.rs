//! Type conversions and type tests.

use num_traits::Zero;
use tackjs_bytecode::TypeTest;
use tackjs_profiler::TypeSet;

use super::{MAX_SAFE_INTEGER, double_to_int32, string_to_number};
use crate::{Intrinsic, JsBigInt, JsResult, JsString, Known, Object, PropertyKey, Unpacked, Value, Vm};

/// The type that ToPrimitive prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    /// ToBoolean.
    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        if self.is_boolean() {
            self == Value::TRUE
        } else if let Some(cell) = self.as_cell() {
            cell.kind() >= crate::gc::Kind::Object as u8 || self.is_truthy_primitive_cell()
        } else {
            self.as_number().is_some_and(|number| number.abs() > 0.0)
        }
    }

    #[inline]
    fn is_truthy_primitive_cell(self) -> bool {
        match self.as_string() {
            Some(string) => !string.is_empty(),
            None => self.as_bigint().is_none_or(|bigint| !bigint.value().is_zero()),
        }
    }

    #[inline]
    pub fn to_primitive(self, vm: &Vm, hint: Hint) -> JsResult<Value> {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    #[inline]
    pub fn to_number(self, vm: &Vm) -> JsResult<f64> {
        self.as_number().map_or_else(|| self.other_to_number(vm), Ok)
    }

    fn other_to_number(self, vm: &Vm) -> JsResult<f64> {
        match self.to_primitive(vm, Hint::Number)?.unpack() {
            Unpacked::Number(number) => Ok(number),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(boolean) => Ok(f64::from(u8::from(boolean))),
            Unpacked::String(string) => Ok(string_to_number(string.view(vm))),
            Unpacked::Symbol(_) => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Undefined | Unpacked::Object(_) => Ok(f64::NAN),
        }
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, vm: &Vm) -> JsResult<Value> {
        match self.to_primitive(vm, Hint::Number)? {
            numeric if numeric.is_number() || numeric.as_bigint().is_some() => Ok(numeric),
            other => other.to_number(vm).map(Value::number),
        }
    }

    #[inline]
    pub fn to_int32(self, vm: &Vm) -> JsResult<i32> {
        self.as_int32().map_or_else(|| self.to_number(vm).map(double_to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, vm: &Vm) -> JsResult<u32> {
        self.to_int32(vm).map(|int| int as u32)
    }

    /// ToIntegerOrInfinity.
    #[inline]
    pub fn to_integer(self, vm: &Vm) -> JsResult<f64> {
        match self.as_int32() {
            Some(int) => Ok(int.into()),
            None => self.to_number(vm).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 }),
        }
    }

    #[inline]
    pub fn to_length(self, vm: &Vm) -> JsResult<u64> {
        Ok((self.to_integer(vm)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// ToIndex. `what` names the argument in the RangeError.
    pub fn to_index(self, vm: &Vm, what: &str) -> JsResult<u64> {
        match self.to_integer(vm)? {
            index if (0.0..=MAX_SAFE_INTEGER as f64).contains(&index) => Ok(index as u64),
            _ => Err(vm.range_error(format!("Invalid {what}: {}", vm.describe(self)))),
        }
    }

    /// A position in `0..=length`, counted from the end if it is negative; `default` for undefined.
    #[inline]
    pub fn to_relative_index(self, vm: &Vm, length: u64, default: u64) -> JsResult<u64> {
        if self.is_undefined() {
            return Ok(default);
        }
        let index = self.to_integer(vm)?;
        Ok(if index < 0.0 { (length as f64 + index) as u64 } else { (index as u64).min(length) })
    }

    #[inline]
    pub fn to_string(self, vm: &Vm) -> JsResult<JsString> {
        self.as_string().map_or_else(|| self.other_to_string(vm), Ok)
    }

    fn other_to_string(self, vm: &Vm) -> JsResult<JsString> {
        let primitive = self.to_primitive(vm, Hint::String)?;
        Ok(match primitive.unpack() {
            Unpacked::String(string) => string,
            Unpacked::Number(_) => vm.number_to_string(primitive),
            Unpacked::Null => vm.names.null.to_string(vm),
            Unpacked::Boolean(true) => vm.names.true_.to_string(vm),
            Unpacked::Boolean(false) => vm.names.false_.to_string(vm),
            Unpacked::BigInt(bigint) => vm.string(&bigint.value().to_string()),
            Unpacked::Symbol(_) => return Err(vm.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::Undefined | Unpacked::Object(_) => vm.names.undefined.to_string(vm),
        })
    }

    /// ToPropertyKey.
    #[inline]
    pub fn to_key(self, vm: &Vm) -> JsResult<PropertyKey> {
        if let Some(index @ 0..) = self.as_int32() {
            return Ok(PropertyKey::index(index as u32));
        }
        let primitive = self.to_primitive(vm, Hint::String)?;
        match primitive.as_symbol() {
            Some(symbol) => Ok(symbol.into()),
            None => Ok(PropertyKey::from_string(vm, primitive.to_string(vm)?)),
        }
    }

    pub fn to_bigint(self, vm: &Vm) -> JsResult<JsBigInt> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        let message = || format!("Cannot convert {} to a BigInt", vm.describe(primitive));
        match primitive.unpack() {
            Unpacked::BigInt(bigint) => Ok(bigint),
            Unpacked::Boolean(boolean) => JsBigInt::new(vm, u8::from(boolean)),
            Unpacked::String(text) => JsBigInt::parse(vm, text.view(vm))?.ok_or_else(|| vm.syntax_error(message())),
            _ => Err(vm.type_error(message())),
        }
    }

    #[inline]
    pub fn to_object(self, vm: &Vm) -> JsResult<Object> {
        self.as_object().map_or_else(|| self.wrap(vm), Ok)
    }

    fn wrap(self, vm: &Vm) -> JsResult<Object> {
        let prototype =
            self.wrapper_prototype().ok_or_else(|| vm.type_error("Cannot convert undefined or null to object"))?;
        Ok(Object::wrapping(vm, self, vm.intrinsic(prototype)))
    }

    /// Where a primitive finds its properties.
    pub fn wrapper_prototype(self) -> Option<Intrinsic> {
        match self.unpack() {
            Unpacked::String(_) => Some(Intrinsic::StringPrototype),
            Unpacked::Number(_) => Some(Intrinsic::NumberPrototype),
            Unpacked::Boolean(_) => Some(Intrinsic::BooleanPrototype),
            Unpacked::Symbol(_) => Some(Intrinsic::SymbolPrototype),
            Unpacked::BigInt(_) => Some(Intrinsic::BigIntPrototype),
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => None,
        }
    }

    /// The type, for feedback.
    #[inline]
    pub fn type_set(self) -> TypeSet {
        match self.unpack() {
            Unpacked::Object(_) => TypeSet::OBJECT,
            Unpacked::Number(_) if self.is_int32() => TypeSet::INT32,
            Unpacked::Number(_) => TypeSet::DOUBLE,
            Unpacked::String(_) => TypeSet::STRING,
            Unpacked::Boolean(_) => TypeSet::BOOLEAN,
            Unpacked::Symbol(_) => TypeSet::SYMBOL,
            Unpacked::BigInt(_) => TypeSet::BIGINT,
            Unpacked::Undefined => TypeSet::UNDEFINED,
            Unpacked::Null => TypeSet::NULL,
        }
    }

    /// The int32 that this value strictly equals.
    #[inline]
    pub fn switch_key(self) -> Option<i32> {
        self.as_int32().or_else(|| crate::exact_int32(self.as_number()? + 0.0))
    }

    /// The receiver that a sloppy function sees.
    pub fn coerce_this(self, vm: &Vm) -> Value {
        match self.wrapper_prototype() {
            Some(prototype) => Object::wrapping(vm, self, vm.intrinsic(prototype)).into(),
            None if self.is_nullish() => vm.realm().global().into(),
            None => self,
        }
    }

    /// Converts an object that is used as a key of `receiver`, so that using it twice converts it once.
    pub fn to_stable_key(self, vm: &Vm, receiver: Value) -> JsResult<Value> {
        match self.is_object() {
            true if receiver.is_nullish() => Err(vm.nullish_access(receiver, self, false)),
            true => Ok(self.to_key(vm)?.to_value(vm)),
            false => Ok(self),
        }
    }

    /// The result of `typeof`.
    pub fn type_name(self, vm: &Vm) -> Value {
        let name = match self.unpack() {
            Unpacked::Undefined => vm.names.undefined,
            Unpacked::Boolean(_) => vm.names.boolean,
            Unpacked::Number(_) => vm.names.number,
            Unpacked::String(_) => vm.names.string,
            Unpacked::Symbol(_) => vm.names.symbol,
            Unpacked::BigInt(_) => vm.names.bigint,
            Unpacked::Object(object) if object.is_callable() => vm.names.function,
            Unpacked::Object(_) | Unpacked::Null => vm.names.object,
        };
        name.to_stored()
    }

    #[inline(always)]
    pub fn passes(self, vm: &Vm, test: TypeTest) -> bool {
        match test {
            TypeTest::Boolean => self.is_boolean(),
            TypeTest::Number => self.is_number(),
            TypeTest::BigInt => self.as_bigint().is_some(),
            TypeTest::String => self.is_string(),
            TypeTest::Symbol => self.as_symbol().is_some(),
            TypeTest::Object => self.is_null() || self.as_object().is_some_and(|object| !object.is_callable()),
            TypeTest::Function => self.is_callable(),
            TypeTest::Receiver => self.is_object(),
            TypeTest::PlainArray => vm.is_plain_array(self),
            TypeTest::Apply => matches!(self.known(), Some(Known::FunctionApply)),
        }
    }
}

impl Object {
    pub fn to_primitive(self, vm: &Vm, hint: Hint) -> JsResult<Value> {
        let Some(method) = Value::from(self).get_method(vm, vm.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let name = match hint {
            Hint::Default => vm.names.default,
            Hint::Number => vm.names.number,
            Hint::String => vm.names.string,
        };
        let result = vm.call(method, self.into(), &[name.to_stored()])?;
        if result.is_object() { Err(vm.type_error(NO_PRIMITIVE)) } else { Ok(result) }
    }

    pub fn ordinary_to_primitive(self, vm: &Vm, hint: Hint) -> JsResult<Value> {
        let (to_string, value_of) = (vm.names.to_string, vm.names.value_of);
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            let method = self.get(vm, name)?;
            if method.is_callable() {
                let result = vm.call(method, self.into(), &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(vm.type_error(NO_PRIMITIVE))
    }
}

const NO_PRIMITIVE: &str = "Cannot convert object to primitive value";
