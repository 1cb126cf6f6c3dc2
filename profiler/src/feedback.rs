//! What sites record about values and caches.

use std::fmt;

use crate::thresholds::{DOMINANCE, MIN_CASE_SHARE, MIN_EVIDENCE};

bitflags::bitflags! {
    /// Some of the ways that a value can be boxed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct TypeSet: u16 {
        const INT32 = 1;
        /// A number that is boxed as a double; it may be whole.
        const DOUBLE = 1 << 1;
        const BOOLEAN = 1 << 2;
        const UNDEFINED = 1 << 3;
        const NULL = 1 << 4;
        const STRING = 1 << 5;
        const SYMBOL = 1 << 6;
        const BIGINT = 1 << 7;
        const OBJECT = 1 << 8;
        /// The hole, or a cell that scripts never see.
        const INTERNAL = 1 << 9;

        const NUMBER = Self::INT32.bits() | Self::DOUBLE.bits();
        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const CELL = Self::STRING.bits() | Self::SYMBOL.bits() | Self::BIGINT.bits() | Self::OBJECT.bits();
    }
}

impl TypeSet {
    /// Whether every type in this set is in `other`.
    #[inline]
    pub fn is_within(self, other: TypeSet) -> bool {
        other.contains(self)
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            (TypeSet::NUMBER, "a number"),
            (TypeSet::INT32, "an int32"),
            (TypeSet::DOUBLE, "a double"),
            (TypeSet::BOOLEAN, "a boolean"),
            (TypeSet::UNDEFINED, "undefined"),
            (TypeSet::NULL, "null"),
            (TypeSet::STRING, "a string"),
            (TypeSet::SYMBOL, "a symbol"),
            (TypeSet::BIGINT, "a BigInt"),
            (TypeSet::OBJECT, "an object"),
        ];
        let mut rest = *self;
        let listed = names.into_iter().filter(|&(types, _)| rest.contains(types).then(|| rest -= types).is_some());
        f.write_str(&listed.map(|(_, name)| name).collect::<Vec<_>>().join(" or "))
    }
}

/// The operands that an instruction has met off its fast path, which is for int32s, or for a test, for booleans.
/// So an instruction that has stayed on it records nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandTypes {
    pub left: TypeSet,
    pub right: TypeSet,
}

impl OperandTypes {
    /// A double was among two numbers.
    pub const DOUBLES: OperandTypes = OperandTypes::new(TypeSet::DOUBLE, TypeSet::DOUBLE);
    /// Two int32s gave a result that is none.
    pub const OVERFLOW: OperandTypes = OperandTypes::new(TypeSet::INT32, TypeSet::INT32);

    #[inline(always)]
    pub const fn new(left: TypeSet, right: TypeSet) -> OperandTypes {
        OperandTypes { left, right }
    }

    /// The types of either operand.
    pub fn either(self) -> TypeSet {
        self.left | self.right
    }

    #[inline(always)]
    pub const fn to_bits(self) -> u32 {
        self.left.bits() as u32 | (self.right.bits() as u32) << 16
    }

    pub const fn from_bits(bits: u32) -> OperandTypes {
        OperandTypes::new(TypeSet::from_bits_truncate(bits as u16), TypeSet::from_bits_truncate((bits >> 16) as u16))
    }
}

/// How many cases an inline cache has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IcState {
    Uninitialized,
    Monomorphic,
    Polymorphic,
    Megamorphic,
}

impl IcState {
    /// The state of a cache that holds all of its cases.
    pub fn of_cases(count: usize) -> IcState {
        match count {
            0 => IcState::Uninitialized,
            1 => IcState::Monomorphic,
            _ => IcState::Polymorphic,
        }
    }
}

impl fmt::Display for IcState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            IcState::Uninitialized => "uninitialized",
            IcState::Monomorphic => "monomorphic",
            IcState::Polymorphic => "polymorphic",
            IcState::Megamorphic => "megamorphic",
        })
    }
}

/// The cases that deserve a fast path, most used first, given their counts and the uses that fitted none of them.
/// If there were such uses, only cases that dominate are kept, and the rest is left to a fallback.
pub fn dominant_cases<T: Copy>(cases: &mut [(T, u32)], overflows: u32) -> impl Iterator<Item = T> {
    cases.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let total = cases.iter().map(|&(_, count)| f64::from(count)).sum::<f64>() + f64::from(overflows);
    let common =
        cases.iter().take_while(move |&&(_, count)| overflows == 0 || f64::from(count) >= total * MIN_CASE_SHARE);
    let covered: f64 = common.clone().map(|&(_, count)| f64::from(count)).sum();
    let is_enough = overflows == 0 || (total >= f64::from(MIN_EVIDENCE) && covered >= total * DOMINANCE);
    common.filter(move |_| is_enough).map(|&(case, _)| case)
}

/// Whether an outcome with this count is a common one of its instruction.
pub fn is_common(count: u32, total: u64) -> bool {
    f64::from(count) >= total as f64 * MIN_CASE_SHARE
}
