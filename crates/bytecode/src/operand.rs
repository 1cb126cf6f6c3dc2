//! The kinds of operand and their encodings. Operands are unaligned and in native byte order.

use std::fmt;

/// A value that can stand in an instruction.
pub trait Operand<'a>: Copy + fmt::Debug {
    /// The encoded size in bytes; for a list, the size of its count.
    const SIZE: usize;

    /// Reads the operand at `at`.
    ///
    /// # Safety
    /// `at` points to bytes that `write` produced for this type, and they live for `'a`.
    unsafe fn read(at: *const u8) -> Self;

    /// Appends the operand.
    fn write(self, out: &mut Vec<u8>);

    /// The bytes that follow `SIZE`.
    #[inline]
    fn trailing_size(self) -> usize {
        0
    }

    /// Tells a visitor what the operand refers to.
    fn describe(self, _visit: &mut impl FnMut(OperandUse)) {}
}

/// What an operand refers to, for analyses that treat all opcodes alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandUse {
    Reads(Reg),
    Writes(Reg),
    Jumps(Jump),
    Caches(CacheKind, u32),
    Records(TypeSite),
    Branches(BranchSite),
    Counts(CountSite),
}

/// The layouts that an inline cache can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheKind {
    Property,
    Keyed,
    Call,
    Literal,
}

impl CacheKind {
    /// The 64-bit words that a cache of this kind takes.
    pub const fn words(self) -> u32 {
        match self {
            CacheKind::Property => 4,
            CacheKind::Keyed => 6,
            CacheKind::Call => 3,
            CacheKind::Literal => 1,
        }
    }
}

macro_rules! plain_operand {
    ($type:ty, $raw:ty, |$value:ident| $encode:expr $(, |$this:ident| $describe:expr)?) => {
        impl Operand<'_> for $type {
            const SIZE: usize = size_of::<$raw>();

            #[inline]
            unsafe fn read(at: *const u8) -> Self {
                const { assert!(size_of::<$type>() == size_of::<$raw>()) };
                // SAFETY: the caller promises bytes from `write`, which are those of a valid value.
                unsafe { at.cast::<Self>().read_unaligned() }
            }

            fn write(self, out: &mut Vec<u8>) {
                let $value = self;
                out.extend_from_slice(&<$raw>::to_ne_bytes($encode));
            }

            $(fn describe(self, visit: &mut impl FnMut(OperandUse)) {
                let $this = self;
                visit($describe);
            })?
        }
    };
}
pub(crate) use plain_operand;

macro_rules! newtype_operands {
    ($($(#[$doc:meta])* $name:ident($raw:ty) $(=> |$this:ident| $describe:expr)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(pub $raw);
        plain_operand!($name, $raw, |value| value.0 $(, |$this| $describe)?);
    )*};
}

newtype_operands! {
    /// A register of the frame. As an operand it is read.
    Reg(u16) => |reg| OperandUse::Reads(reg);
    /// A register that is written, after all others are read and only if nothing throws.
    Out(u16) => |out| OperandUse::Writes(out.reg());
    /// A distance in bytes from the start of the instruction.
    Jump(i32) => |jump| OperandUse::Jumps(jump);
    /// An index into `Bytecode::constants`.
    ConstantId(u32);
    /// An index into `Bytecode::functions`.
    FunctionId(u32);
    /// An index into `Bytecode::switch_tables`.
    SwitchId(u32);
    /// The word offset of a cache for one property name.
    PropertySite(u32) => |site| OperandUse::Caches(CacheKind::Property, site.0);
    /// The word offset of a cache for computed keys.
    KeyedSite(u32) => |site| OperandUse::Caches(CacheKind::Keyed, site.0);
    /// The word offset of a cache for call targets.
    CallSite(u32) => |site| OperandUse::Caches(CacheKind::Call, site.0);
    /// The word offset of a cache for the shape of a literal.
    LiteralSite(u32) => |site| OperandUse::Caches(CacheKind::Literal, site.0);
    /// The index of one 32-bit counter, which holds the operand types seen.
    TypeSite(u32) => |site| OperandUse::Records(site);
    /// The index of the first of `BranchSite::COUNTERS` counters: fell through, jumped, operand types.
    BranchSite(u32) => |site| OperandUse::Branches(site);
    /// The index of the first of as many counters as the instruction has outcomes.
    CountSite(u32) => |site| OperandUse::Counts(site);
}

plain_operand!(bool, u8, |value| u8::from(value));
plain_operand!(u16, u16, |value| value);
plain_operand!(u32, u32, |value| value);
plain_operand!(i32, i32, |value| value);

impl Reg {
    /// The function being run. Never written.
    pub const CALLEE: Reg = Reg(0);
    /// The receiver as passed. Only `CoerceThis` and a derived constructor's `super()` write it.
    pub const THIS: Reg = Reg(1);
    /// `new.target`. Never written.
    pub const NEW_TARGET: Reg = Reg(2);
    /// The scope that the callee closed over, or undefined. Never written.
    pub const OUTER_SCOPE: Reg = Reg(3);
    /// The first parameter; the others follow it.
    pub const FIRST_PARAMETER: Reg = Reg(4);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// This register as a destination.
    pub const fn out(self) -> Out {
        Out(self.0)
    }
}

impl Out {
    #[inline]
    pub const fn reg(self) -> Reg {
        Reg(self.0)
    }
}

impl BranchSite {
    pub const COUNTERS: u32 = 3;
}

/// A byte offset into a function's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pc(pub u32);

impl Pc {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Where a jump from the instruction at this offset lands.
    #[inline]
    pub const fn after_jump(self, jump: Jump) -> Pc {
        Pc(self.0.wrapping_add_signed(jump.0))
    }
}

/// Registers that are read. A list is always the last operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegList<'a>(pub &'a [[u8; 2]]);

impl<'a> RegList<'a> {
    /// The form in which a list holds one register.
    #[inline]
    pub const fn entry(reg: Reg) -> [u8; 2] {
        reg.0.to_ne_bytes()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Reg> + Clone + 'a {
        self.0.iter().map(|bytes| Reg(u16::from_ne_bytes(*bytes)))
    }
}

impl fmt::Debug for RegList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<'a> Operand<'a> for RegList<'a> {
    const SIZE: usize = 1;

    #[inline]
    unsafe fn read(at: *const u8) -> Self {
        // SAFETY: `write` put a count here, followed by that many entries.
        unsafe { RegList(std::slice::from_raw_parts(at.add(1).cast(), usize::from(*at))) }
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(u8::try_from(self.len()).expect("the generator passes longer lists as arrays"));
        out.extend_from_slice(self.0.as_flattened());
    }

    #[inline]
    fn trailing_size(self) -> usize {
        self.len() * 2
    }

    fn describe(self, visit: &mut impl FnMut(OperandUse)) {
        self.iter().for_each(|reg| visit(OperandUse::Reads(reg)));
    }
}

/// A value without a payload. The discriminants are the values' own bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Special {
    /// An uninitialized binding or a missing element. Scripts never see it.
    Hole = 0,
    Null = 2,
    False = 6,
    True = 7,
    Undefined = 10,
}
plain_operand!(Special, u8, |value| value as u8);

/// A comparison operator; `!=` and `!==` are negations of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Comparison {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    StrictEqual,
}
plain_operand!(Comparison, u8, |value| value as u8);

/// A question about a value that has no side effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum TypeTest {
    Boolean,
    Number,
    BigInt,
    String,
    Symbol,
    /// `typeof` gives "object": null, or an object that cannot be called.
    Object,
    Function,
    /// Any object, callable or not.
    Receiver,
    /// An array that iterates exactly as an index loop over its live `length` would, with no `return` to call.
    PlainArray,
    /// The built-in `Function.prototype.apply`.
    Apply,
}
plain_operand!(TypeTest, u8, |value| value as u8);
