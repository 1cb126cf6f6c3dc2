//! NaN-boxed values.
//!
//! | top 15 bits | meaning |
//! |---|---|
//! | all zero | a cell pointer, or one of the small constants below |
//! | all one | an int32 in the low half |
//! | others | a double, plus 2^49 |

use std::fmt;

use tackjs_bytecode::Special;
use tackjs_heap::{CellPtr, Gc};

use crate::gc::{CellType, Kind};
use crate::shape::ShapeId;
use crate::{JsBigInt, JsString, Object, Symbol};

/// A JavaScript value, or a pointer to one of the engine's own cells. `==` compares bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64);

/// A value taken apart for a `match`.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(JsBigInt),
    Object(Object),
}

impl Value {
    /// Set in every int32; any of its bits is set in every number.
    pub const NUMBER_TAG: u64 = 0xfffe << 48;
    pub const DOUBLE_OFFSET: u64 = 1 << 49;
    /// Set in undefined, null and the booleans.
    pub const OTHER_TAG: u64 = 2;
    /// None of these bits is set in a cell pointer.
    pub const NOT_CELL_MASK: u64 = Value::NUMBER_TAG | Value::OTHER_TAG;
    /// The only difference between undefined and null.
    pub const UNDEFINED_TAG: u64 = 8;

    /// An uninitialized binding or a missing element. Scripts never see it, and only `is_hole` may be asked of it.
    pub const HOLE: Value = Value::special(Special::Hole);
    pub const UNDEFINED: Value = Value::special(Special::Undefined);
    pub const NULL: Value = Value::special(Special::Null);
    pub const TRUE: Value = Value::special(Special::True);
    pub const FALSE: Value = Value::special(Special::False);
    /// What a function's entry returns when it throws.
    pub const THROWN: Value = Value(14);
    pub const NAN: Value = Value::double(f64::NAN);

    #[inline]
    pub const fn special(special: Special) -> Value {
        Value(special as u64)
    }

    #[inline]
    pub const fn int32(value: i32) -> Value {
        Value(Value::NUMBER_TAG | value as u32 as u64)
    }

    /// Boxes the result of arithmetic as a double. A NaN from a buffer or the host must go through `number`.
    #[inline]
    pub const fn double(value: f64) -> Value {
        Value(value.to_bits().wrapping_add(Value::DOUBLE_OFFSET))
    }

    /// Boxes any number, as an int32 if it is one.
    #[inline]
    pub fn number(value: f64) -> Value {
        match exact_int32(value) {
            Some(int) => Value::int32(int),
            None if value.is_nan() => Value::NAN,
            None => Value::double(value),
        }
    }

    #[inline]
    pub const fn boolean(value: bool) -> Value {
        Value(Value::FALSE.0 | value as u64)
    }

    /// Wraps any cell. One that is no JavaScript value must stay out of a script's reach.
    #[inline]
    pub fn from_cell<T>(cell: Gc<T>) -> Value {
        Value(cell.address() as u64)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// # Safety
    /// The bits are those of a value whose cell, if any, is alive.
    #[inline]
    pub const unsafe fn from_bits(bits: u64) -> Value {
        Value(bits)
    }

    #[inline]
    pub fn is_hole(self) -> bool {
        self == Value::HOLE
    }

    #[inline]
    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self == Value::NULL
    }

    #[inline]
    pub fn is_nullish(self) -> bool {
        self.0 & !Value::UNDEFINED_TAG == Value::NULL.0
    }

    #[inline]
    pub fn is_boolean(self) -> bool {
        self.0 & !1 == Value::FALSE.0
    }

    #[inline]
    pub fn is_int32(self) -> bool {
        self.0 >= Value::NUMBER_TAG
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.0 >= Value::DOUBLE_OFFSET
    }

    /// Whether this points to a cell. The hole must have been ruled out.
    #[inline]
    pub fn is_cell(self) -> bool {
        self.0 & Value::NOT_CELL_MASK == 0
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        self.is_boolean().then_some(self == Value::TRUE)
    }

    /// The number, if it is boxed as an int32. A whole number can also be boxed as a double.
    #[inline]
    pub fn as_int32(self) -> Option<i32> {
        self.is_int32().then_some(self.0 as i32)
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        if self.is_int32() {
            Some(f64::from(self.0 as i32))
        } else {
            self.is_number().then(|| f64::from_bits(self.0 - Value::DOUBLE_OFFSET))
        }
    }

    #[inline]
    pub fn as_cell(self) -> Option<CellPtr> {
        // SAFETY: without a tag, the bits are the address of a cell that this value keeps alive.
        (self.is_cell() && !self.is_hole()).then(|| unsafe { Gc::from_address(self.0 as usize) })
    }

    /// The cell, if it has this type.
    #[inline]
    pub fn downcast<T: CellType>(self) -> Option<Gc<T>> {
        // SAFETY: the kind identifies the type.
        self.as_cell().filter(|cell| cell.kind() == T::KIND as u8).map(|cell| unsafe { cell.cast() })
    }

    #[inline]
    pub fn as_object(self) -> Option<Object> {
        // SAFETY: all kinds from `Object` on start with an `ObjectCell`.
        self.as_cell().filter(|cell| cell.kind() >= Kind::Object as u8).map(|cell| Object(unsafe { cell.cast() }))
    }

    /// The object, if it can be called.
    #[inline]
    pub fn as_callable(self) -> Option<Object> {
        self.as_object().filter(|object| object.is_callable())
    }

    #[inline]
    pub fn as_string(self) -> Option<JsString> {
        self.downcast().map(JsString)
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.downcast().map(Symbol)
    }

    #[inline]
    pub fn as_bigint(self) -> Option<JsBigInt> {
        self.downcast().map(JsBigInt)
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.as_object().is_some()
    }

    #[inline]
    pub fn is_callable(self) -> bool {
        self.as_callable().is_some()
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.as_string().is_some()
    }

    /// The value, with undefined for the hole.
    #[inline]
    pub fn or_undefined(self) -> Value {
        if self.is_hole() { Value::UNDEFINED } else { self }
    }

    /// What an inline cache compares. Each type of primitive has an id of its own.
    #[inline]
    pub fn shape_id(self) -> ShapeId {
        match self.as_cell() {
            Some(cell) => ShapeId(cell.word.get()),
            None if self.is_number() => ShapeId::NUMBER,
            None if self.is_boolean() => ShapeId::BOOLEAN,
            None => ShapeId::NULLISH,
        }
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(object) = self.as_object() {
            Unpacked::Object(object)
        } else if let Some(number) = self.as_number() {
            Unpacked::Number(number)
        } else if let Some(string) = self.as_string() {
            Unpacked::String(string)
        } else if let Some(boolean) = self.as_boolean() {
            Unpacked::Boolean(boolean)
        } else if let Some(symbol) = self.as_symbol() {
            Unpacked::Symbol(symbol)
        } else if let Some(bigint) = self.as_bigint() {
            Unpacked::BigInt(bigint)
        } else if self.is_null() {
            Unpacked::Null
        } else {
            Unpacked::Undefined
        }
    }
}

/// The int32 that equals `value`, which -0 does not.
#[inline]
pub fn exact_int32(value: f64) -> Option<i32> {
    let int = value as i32;
    (f64::from(int).to_bits() == value.to_bits()).then_some(int)
}

macro_rules! value_from {
    ($($type:ty => |$value:ident| $convert:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from($value: $type) -> Value {
                $convert
            }
        }
    )*};
}

value_from! {
    bool => |value| Value::boolean(value);
    i32 => |value| Value::int32(value);
    f64 => |value| Value::number(value);
    u32 => |value| Value::from(i64::from(value));
    i64 => |value| i32::try_from(value).map_or(Value::double(value as f64), Value::int32);
    u64 => |value| i32::try_from(value).map_or(Value::double(value as f64), Value::int32);
    usize => |value| Value::from(value as u64);
    Object => |object| Value::from_cell(object.0);
    JsString => |string| Value::from_cell(string.0);
    Symbol => |symbol| Value::from_cell(symbol.0);
    JsBigInt => |bigint| Value::from_cell(bigint.0);
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::HOLE => f.write_str("hole"),
            Value::UNDEFINED => f.write_str("undefined"),
            Value::NULL => f.write_str("null"),
            Value::TRUE | Value::FALSE => write!(f, "{}", *self == Value::TRUE),
            // Without reading the cell, this is safe on the compile thread too.
            _ => match self.as_number() {
                Some(number) => write!(f, "{number}"),
                None => f.write_str("cell"),
            },
        }
    }
}
