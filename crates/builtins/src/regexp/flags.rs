//! The getters for the flags of a RegExp.

use tackjs_regexp::Flags;
use tackjs_runtime::regexp::RegExp;
use tackjs_runtime::{Arguments, Intrinsic, JsResult, JsString, Member, NativeFn, Object, Value, Vm};

use super::{Engine, incompatible_receiver, this_object};

pub(super) struct FlagProperty {
    pub(super) name: &'static str,
    pub(super) getter: NativeFn,
}

/// In the order of the bits of [`Flags`], which is the order in which `flags` reads them.
pub(super) static PROPERTIES: [FlagProperty; 8] = [
    FlagProperty { name: "hasIndices", getter: has_flag::<{ Flags::HAS_INDICES.bits() }> },
    FlagProperty { name: "global", getter: has_flag::<{ Flags::GLOBAL.bits() }> },
    FlagProperty { name: "ignoreCase", getter: has_flag::<{ Flags::IGNORE_CASE.bits() }> },
    FlagProperty { name: "multiline", getter: has_flag::<{ Flags::MULTILINE.bits() }> },
    FlagProperty { name: "dotAll", getter: has_flag::<{ Flags::DOT_ALL.bits() }> },
    FlagProperty { name: "unicode", getter: has_flag::<{ Flags::UNICODE.bits() }> },
    FlagProperty { name: "unicodeSets", getter: has_flag::<{ Flags::UNICODE_SETS.bits() }> },
    FlagProperty { name: "sticky", getter: has_flag::<{ Flags::STICKY.bits() }> },
];

pub(super) const fn member(flag: Flags) -> Member {
    let property = &PROPERTIES[flag.bits().trailing_zeros() as usize];
    Member::getter(property.name, property.getter)
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
#[inline(never)]
fn has_flag<const FLAG: u8>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match args.this.instance::<RegExp>(vm) {
        Some(regexp) => Ok(Value::boolean(regexp.pattern.get().flags.bits() & FLAG != 0)),
        None if args.this == vm.intrinsic(Intrinsic::RegExpPrototype).into() => Ok(Value::UNDEFINED),
        None => Err(incompatible_receiver(vm, args)),
    }
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
#[inline(never)]
pub(super) fn flags(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let flags = match Engine::pristine(vm, args.this) {
        Some(pristine) => pristine.flags(),
        None => read_each(vm, this_object(vm, args)?)?,
    };
    Ok(vm.string(&flags.to_string()).into())
}

fn read_each(vm: &Vm, object: Object) -> JsResult<Flags> {
    let mut flags = Flags::empty();
    for (bit, property) in PROPERTIES.iter().enumerate() {
        flags.set(Flags::from_bits_retain(1 << bit), object.get(vm, vm.key(property.name))?.is_truthy());
    }
    Ok(flags)
}

/// What the `flags` property of any object gave.
#[derive(Clone, Copy)]
pub(crate) struct FlagText(pub(super) JsString);

impl FlagText {
    pub(crate) fn of(vm: &Vm, object: Object) -> JsResult<FlagText> {
        object.get(vm, vm.names.flags)?.to_string(vm).map(FlagText)
    }

    pub(crate) fn has(self, vm: &Vm, letter: u8) -> bool {
        self.0.view(vm).units().any(|unit| unit == u16::from(letter))
    }

    pub(super) fn is_unicode_aware(self, vm: &Vm) -> bool {
        self.has(vm, b'u') || self.has(vm, b'v')
    }
}
