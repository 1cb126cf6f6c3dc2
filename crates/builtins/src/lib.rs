//! The standard library of Tack, as static tables that realms make their built-in objects from.
//!
//! Each family exports `blueprint` for its intrinsics, `GLOBALS` for the global object, and `HELPERS` for the
//! native functions that its JavaScript methods call.

pub use binary::{SharedMemory, detach_array_buffer, has_timed_waits, settle_async_waits};
pub use reflection::proxy_target;
use tackjs_runtime::shape::Watch;
use tackjs_runtime::{Known, Library, Member, Object, Value, Vm};

/// The `Symbol.species` of a constructor, which protectors recognize.
const SPECIES: Member = Member::getter("Symbol.species", |_, args| Ok(args.this)).known(&Known::Species);

/// Whether the constructor still has [`SPECIES`] as its getter.
fn has_built_in_species(vm: &Vm, watch: &Watch<'_>, constructor: Object) -> bool {
    matches!(watch.getter(constructor, vm.symbols.species).and_then(Value::known), Some(Known::Species))
}

macro_rules! families {
    ($($family:ident,)*) => {
        /// Everything that a realm starts with.
        pub static LIBRARY: Library = Library {
            blueprint: |id| None$(.or_else(|| $family::blueprint(id)))*,
            globals: &[$($family::GLOBALS),*],
            helpers: &[$($family::HELPERS),*],
            parse_json: json::parse_text,
        };
    };
}

mod array;
mod binary;
mod collections;
mod date;
mod error;
mod float16;
mod function;
mod generator;
mod global;
mod iterator;
mod json;
mod math;
mod number;
mod object;
mod promise;
mod reflection;
mod regexp;
mod string;
mod symbol;

families! {
    array,
    binary,
    collections,
    date,
    error,
    function,
    generator,
    global,
    iterator,
    json,
    math,
    number,
    object,
    promise,
    reflection,
    regexp,
    string,
    symbol,
}
