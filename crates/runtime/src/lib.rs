//! The values, objects and abstract operations of Tack.
//!
//! Everything takes the [`Vm`], and everything that can throw gives a [`JsResult`]. Handles such as [`Value`],
//! [`Object`] and [`JsString`] are plain pointers; [`gc`] says what keeps their cells alive.

pub mod array_iterator;
mod bigint;
mod code;
mod coroutine;
pub mod error;
pub mod frames;
pub mod function;
pub mod gc;
pub mod ic;
mod jobs;
mod key;
pub mod language;
pub mod module;
mod names;
pub mod object;
pub mod ops;
pub mod promise;
pub mod realm;
pub mod regexp;
mod scope;
mod script;
pub mod shape;
pub mod string;
mod symbol;
mod value;
mod vm;

pub use array_iterator::{ArrayIterator, IterationKind, new_array_iterator};
pub use bigint::JsBigInt;
pub use code::{Code, Linked, TierData};
pub use coroutine::{Coroutine, ResumeMode};
pub use error::{ErrorKind, JsResult, Termination, Thrown};
pub use function::{Arguments, Closure, Known, NativeFn, NativeFunction};
pub use gc::{Field, Gc, GcRefCell, Record, Root, Trace, Tracer, ValueArray, ValueList};
pub use jobs::{Job, Turn};
pub use key::PropertyKey;
pub use object::{
    Array, Class, ElementKind, Exotic, Instance, InstanceData, IntegrityLevel, KeyList, Object, OwnProperty,
    PropertyDescriptor,
};
pub use promise::{Capability, Outcome, Promise};
pub use realm::{Blueprint, Intrinsic, Library, Member, Realm, RealmCell, RealmSlot};
pub use scope::Scope;
pub use shape::{PropertyFlags, Shape, ShapeId};
pub use string::{JsString, StrView, StringBuilder};
pub use symbol::{Symbol, SymbolKind};
pub use tackjs_bytecode::{FunctionFlags, FunctionTemplate};
pub use tackjs_syntax::{Location, Source};
pub use value::{Unpacked, Value, exact_int32};
pub use vm::{Hooks, Signals, Tiering, Vm, VmOptions, VmSlot};
