//! The operations of the SSA form.

use tackjs_bytecode::{Comparison, Reg};
use tackjs_profiler::TypeSet;
use tackjs_runtime::ops::BinaryOp;
use tackjs_runtime::{ElementKind, PropertyKey};

/// How a node's value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    /// A NaN-boxed value, or a pointer to a cell.
    Tagged,
    Int32,
    Float64,
    Bool,
    /// An address or a count that is no value.
    Word,
    /// The node gives nothing.
    None,
}

/// A value that compiled code starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    /// What the register holds on entry: a fixed one or a parameter, or for OSR, any.
    Register(Reg),
    ArgumentCount,
    Arguments,
}

/// A field of a cell. Two fields can be the same memory only if they are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Shape,
    ElementKind,
    OutOfLine,
    /// An in-object property.
    Inline(u32),
    /// An entry of an out-of-line store.
    Stored(u32),
    ArrayData,
    ArrayLength,
    ArrayCapacity,
    ArrayStore,
    TypedData,
    TypedLength,
    ScopeSlot(u32),
    ScopeParent,
    ClosureCode,
    ClosureScope,
    Getter,
    StringLength,
    /// The word in the header of a value array, which is its length, or of a shape, which is its id.
    StoreLength,
}

impl Field {
    /// Whether the field keeps the value that it was made with.
    pub fn is_immutable(self) -> bool {
        use Field::*;
        matches!(self, ScopeParent | ClosureCode | ClosureScope | Getter | StringLength | StoreLength)
    }

    pub fn rep(self) -> Rep {
        use Field::*;
        match self {
            Shape | ElementKind | ArrayLength | ArrayCapacity | TypedLength | StringLength | StoreLength => Rep::Int32,
            ArrayData | TypedData => Rep::Word,
            _ => Rep::Tagged,
        }
    }
}

/// A function of one double that the CPU has an instruction for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFunction {
    Abs,
    Ceil,
    Floor,
    Fround,
    Round,
    Sqrt,
    Trunc,
}

/// What a call can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Writes {
    /// Nothing that compiled code reads. It may allocate, but does not poll.
    Nothing,
    /// The stores, lengths and kinds of arrays, and the out-of-line stores of objects.
    Storage,
    /// It can run script code.
    Anything,
}

/// What a call goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A runtime function. It gets the runtime, then `fixed` inputs, then the others as a pointer and a count.
    Helper { name: &'static str, address: usize, fixed: u8, has_list: bool },
    /// Any value, with inputs callee, this, new.target and the arguments.
    Entry,
    /// Like `Entry`, with the count and the address of the arguments in their place.
    Forward,
    /// The register entry at this address in a function's code, with inputs callee, this and the parameters.
    Direct(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub target: Target,
    /// What the frame names as its owner during the call.
    pub site: usize,
    pub writes: Writes,
    /// If it throws, the compiled function does. Otherwise it cannot throw, or a later node tests its result.
    pub propagates: bool,
    /// It is rarely made, so it saves all registers itself.
    pub is_rare: bool,
}

/// An operation. Those that "exit" do so only if their node has an exit; without one, they are known to succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of a value in the node's representation. Constants are in no block.
    Constant(u64),
    Parameter(Parameter),
    Phi,

    /// Boxes an int32, a double or a boolean.
    Box,
    /// The payload of a value that is known to be an int32.
    UnboxInt32,
    /// ToNumber of a value of these types, which are numbers, booleans, null or undefined. Exits for others.
    ToFloat64(TypeSet),
    /// Like `ToFloat64`, then ToInt32.
    TruncateTagged(TypeSet),
    TruncateFloat64,
    Int32ToFloat64,
    Uint32ToFloat64,
    /// The int32 that equals a double; exits if there is none.
    ExactInt32,
    /// Rounds and clamps a double to 0..=255.
    ClampToByte,

    /// Arithmetic on int32s, modulo 2^32.
    Wrapping(BinaryOp),
    /// Arithmetic on int32s; exits unless the result is an int32.
    Exact(BinaryOp),
    Float(BinaryOp),
    FloatFunction(FloatFunction),
    /// Calls the pure function of one or two doubles at this address.
    CallMath(usize),
    /// Of two int32s or two doubles.
    Min,
    Max,
    CountLeadingZeros,

    /// Whether a value has one of `types`. It is known to have one of `known`.
    IsType {
        types: TypeSet,
        known: TypeSet,
    },
    IsCallable,
    /// Whether `typeof` gives "object".
    IsTypeofObject,
    /// Whether a cell is a closure of this code.
    HasCode,
    /// Whether two values have the same bits.
    Same,
    /// `===`. Strings are compared in line only if they are expected.
    StrictEqual {
        expects_strings: bool,
    },
    /// ToBoolean. Only the `expected` types are tested in line; the value is known to have one of `known`.
    Truthy {
        expected: TypeSet,
        known: TypeSet,
    },
    /// Of two int32s or two doubles.
    Compare(Comparison),
    /// Unsigned less-than.
    Below,
    /// Whether an int32 is in this inclusive range.
    InRange(i32, i32),
    /// Whether an int32 is one of these; unused entries repeat the first.
    IsAnyOf([i32; 4]),
    Not,
    /// Whether the byte at this address is zero now.
    IsCleared(usize),
    /// Counts down the word at this address, and says whether it has reached zero.
    CountsDown(usize),
    /// Exits unless the condition equals this. A second input is the value to report.
    Guard(bool),

    Load(Field),
    /// Inputs: the cell and the value.
    Store(Field),
    /// Inputs: the data and the index. Every kind that is not typed holds boxed values.
    LoadElement(ElementKind),
    /// Inputs: the data, the index and the value.
    StoreElement(ElementKind),
    /// The address of a value array's first entry.
    StoreData,
    /// The write barrier. Inputs: the cell and the value; for an element, the data and the index too. The cell is
    /// an array if the field is `ArrayStore`.
    Barrier {
        field: Field,
        known: TypeSet,
    },
    /// A small cell with this header, whose other fields are stored before the next poll or call.
    Allocate {
        header: u64,
        bytes: u32,
    },
    /// The narrowest array kind that holds a value other than the hole.
    KindHolding,
    /// The code unit of a string at an index in range.
    CodeUnit,
    /// The string of one code unit.
    UnitString,
    /// For any value and a prototype: 1 if the first inherits from the second, 0 if not, and 2 if a proxy may decide.
    InheritsFrom,
    /// What the shared table says a load from this cell gives, or the hole.
    ProbeMegamorphic(PropertyKey),

    /// Checks the native stack and serves a poll, in a frame with this owner.
    CheckStack(usize),
    /// Serves a poll, in a frame with this owner.
    Poll(usize),
    Call(Call),
}

impl Op {
    /// Whether the result depends only on the inputs, so that equal nodes can be merged.
    pub fn is_pure(self) -> bool {
        match self {
            Op::Load(field) => field.is_immutable(),
            Op::Phi | Op::LoadElement(_) | Op::Allocate { .. } | Op::InheritsFrom | Op::ProbeMegamorphic(_) => false,
            Op::IsCleared(_) => false,
            _ => !self.has_effect(),
        }
    }

    /// Whether the node must run even if nothing uses it. So must any node with an exit.
    pub fn has_effect(self) -> bool {
        use Op::*;
        matches!(
            self,
            Guard(_) | CountsDown(_) | Store(_) | StoreElement(_) | Barrier { .. } | CheckStack(_) | Poll(_) | Call(_)
        )
    }
}
