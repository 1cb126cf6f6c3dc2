//! The twelve kinds of typed array, and the constructor that they inherit from.

use tackjs_runtime::{Blueprint, ElementKind, Intrinsic, Member, RealmSlot};

use super::{construct, prototype, text};
use crate::SPECIES;

pub(super) struct Description {
    pub(super) name: &'static str,
    pub(super) constructor: Intrinsic,
    pub(super) prototype: Intrinsic,
    /// The shape of an array that has no named property.
    pub(super) plain_shape: RealmSlot,
    /// Holds while the species of such an array is its own constructor.
    pub(super) plain_species: RealmSlot,
}

static ABSTRACT_CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "TypedArray",
    0,
    |vm, _| Err(vm.type_error("Abstract class TypedArray not directly constructable")),
    Some(Intrinsic::TypedArrayPrototype),
    &[Member::method("of", 0, construct::of), Member::method("from", 1, construct::from), SPECIES],
);

macro_rules! kinds {
    ($($kind:ident, $prototype:ident $(, [$($statics:expr),*], [$($methods:expr),*])?;)*) => {
        pub(super) fn describe(kind: ElementKind) -> &'static Description {
            match kind {
                $(ElementKind::$kind => {
                    static DESCRIPTION: Description = Description {
                        name: stringify!($kind),
                        constructor: Intrinsic::$kind,
                        prototype: Intrinsic::$prototype,
                        plain_shape: RealmSlot::new(),
                        plain_species: RealmSlot::new(),
                    };
                    &DESCRIPTION
                })*
                _ => unreachable!("a typed array has a typed kind"),
            }
        }

        pub(in crate::binary) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
            match id {
                Intrinsic::TypedArray => Some(&ABSTRACT_CONSTRUCTOR),
                Intrinsic::TypedArrayPrototype => Some(&prototype::PROTOTYPE),
                Intrinsic::TypedArrayValues => Some(&prototype::VALUES),
                $(Intrinsic::$kind => {
                    static CONSTRUCTOR: Blueprint = Blueprint::constructor(
                        stringify!($kind),
                        3,
                        |vm, args| construct::construct(vm, args, ElementKind::$kind),
                        Some(Intrinsic::$prototype),
                        &[bytes_per_element(ElementKind::$kind) $($(, $statics)*)?],
                    )
                    .inheriting(Some(Intrinsic::TypedArray));
                    Some(&CONSTRUCTOR)
                }
                Intrinsic::$prototype => {
                    static PROTOTYPE: Blueprint = Blueprint::object(&[
                        Member::intrinsic("constructor", Intrinsic::$kind),
                        bytes_per_element(ElementKind::$kind)
                        $($(, $methods)*)?
                    ])
                    .inheriting(Some(Intrinsic::TypedArrayPrototype));
                    Some(&PROTOTYPE)
                })*
                _ => None,
            }
        }
    };
}

const fn bytes_per_element(kind: ElementKind) -> Member {
    Member::constant("BYTES_PER_ELEMENT", kind.element_bytes() as f64)
}

kinds! {
    Int8Array, Int8ArrayPrototype;
    Uint8Array, Uint8ArrayPrototype,
        [Member::method("fromBase64", 1, text::from_base64), Member::method("fromHex", 1, text::from_hex)],
        [
            Member::method("toBase64", 0, text::to_base64),
            Member::method("setFromBase64", 1, text::set_from_base64),
            Member::method("toHex", 0, text::to_hex),
            Member::method("setFromHex", 1, text::set_from_hex)
        ];
    Uint8ClampedArray, Uint8ClampedArrayPrototype;
    Int16Array, Int16ArrayPrototype;
    Uint16Array, Uint16ArrayPrototype;
    Int32Array, Int32ArrayPrototype;
    Uint32Array, Uint32ArrayPrototype;
    Float16Array, Float16ArrayPrototype;
    Float32Array, Float32ArrayPrototype;
    Float64Array, Float64ArrayPrototype;
    BigInt64Array, BigInt64ArrayPrototype;
    BigUint64Array, BigUint64ArrayPrototype;
}
