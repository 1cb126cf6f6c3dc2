//! The runtime's side of the collector: kinds of cell, tracing, barriered fields and roots.
//!
//! Collections happen only at polls, so at any call that can run script code. What is on the native stack is found
//! without help. What is only in a `Vec`, `Box` or map is not: keep values in a [`ValueList`], or in a [`Root`].

mod allocate;
mod collect;
mod field;
mod record;
mod root;
mod trace;
mod value_array;

pub use field::{AsCell, Field, GcRefCell};
pub use record::{Record, RecordClass, RecordData};
pub use root::Root;
pub(crate) use root::Roots;
pub use tackjs_heap::{Allocator, CellPtr, Gc, Header, SizeClass, Tracer, stack_pointer};
pub use trace::Trace;
pub use value_array::{ValueArray, ValueList};

/// What a cell is. The order makes "is an object" and "is callable" one comparison each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    /// The characters of strings that are built by appending.
    Characters,
    ValueArray,
    Scope,
    Shape,
    Validity,
    Accessor,
    Code,
    Realm,
    Record,
    Symbol,
    BigInt,
    String,
    /// An object with in-object properties and no internal slots.
    Object,
    Array,
    /// An object with the internal slots of its [`crate::Class`].
    Instance,
    Closure,
    Native,
    /// An `Instance` that can be called: a bound function, or a proxy of a function.
    CallableInstance,
}

impl Kind {
    #[inline(always)]
    pub fn of(cell: CellPtr) -> Kind {
        // SAFETY: every header is made from a `Kind`.
        unsafe { std::mem::transmute::<u8, Kind>(cell.kind()) }
    }

    #[inline(always)]
    pub const fn header(self, word: u32) -> Header {
        Header::new(self as u8, word)
    }
}

/// The layout of the cells of one kind.
///
/// # Safety
/// The type is `repr(C)`, starts with a [`Header`] of kind `KIND`, is the only type of that kind, and lives only in
/// the heap once it is in use.
pub unsafe trait CellType: Sized {
    const KIND: Kind;

    /// The pointer to this cell.
    #[inline(always)]
    fn as_gc(&self) -> Gc<Self> {
        // SAFETY: the trait's contract.
        unsafe { Gc::from_address(std::ptr::from_ref(self).expose_provenance()) }
    }
}

/// Declares the kind of a `repr(C)` struct whose first field is `header`.
macro_rules! cell_type {
    ($type:ty, $kind:ident) => {
        // SAFETY: the assertion checks the layout, and each kind is declared once.
        unsafe impl $crate::gc::CellType for $type {
            const KIND: $crate::gc::Kind = $crate::gc::Kind::$kind;
        }
        const _: () = assert!(std::mem::offset_of!($type, header) == 0);
    };
}
pub(crate) use cell_type;
