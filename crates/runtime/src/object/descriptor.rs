//! Properties as scripts describe them.

use tackjs_heap::{Gc, Header};

use crate::gc::{Kind, cell_type};
use crate::shape::PropertyFlags;
use crate::{JsResult, Value, Vm, trace_fields};

/// A getter and a setter, each a function or undefined. It never changes.
#[repr(C)]
pub struct Accessor {
    header: Header,
    pub getter: Value,
    pub setter: Value,
}
cell_type!(Accessor, Accessor);
trace_fields!(Accessor { getter, setter });

/// A property that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnProperty {
    /// For an accessor, its [`Accessor`] cell.
    pub value: Value,
    pub flags: PropertyFlags,
}
trace_fields!(OwnProperty { value });

impl OwnProperty {
    #[inline(always)]
    pub fn data(value: Value, flags: PropertyFlags) -> OwnProperty {
        OwnProperty { value, flags }
    }

    pub fn with_accessors(vm: &Vm, getter: Value, setter: Value, flags: PropertyFlags) -> OwnProperty {
        let accessor = vm.allocate(Accessor { header: Kind::Accessor.header(0), getter, setter });
        OwnProperty {
            value: Value::from_cell(accessor),
            flags: (flags - PropertyFlags::WRITABLE) | PropertyFlags::ACCESSOR,
        }
    }

    #[inline(always)]
    pub fn accessor(self) -> Option<Gc<Accessor>> {
        if self.flags.contains(PropertyFlags::ACCESSOR) { self.value.downcast() } else { None }
    }

    #[inline]
    pub fn is_writable(self) -> bool {
        self.flags.contains(PropertyFlags::WRITABLE)
    }

    #[inline]
    pub fn is_enumerable(self) -> bool {
        self.flags.contains(PropertyFlags::ENUMERABLE)
    }

    #[inline]
    pub fn is_configurable(self) -> bool {
        self.flags.contains(PropertyFlags::CONFIGURABLE)
    }

    /// The value, or the result of the getter.
    #[inline]
    pub fn read(self, vm: &Vm, receiver: Value) -> JsResult<Value> {
        match self.accessor() {
            None => Ok(self.value),
            Some(accessor) if accessor.getter.is_undefined() => Ok(Value::UNDEFINED),
            Some(accessor) => vm.call(accessor.getter, receiver, &[]),
        }
    }
}

/// Some of the fields of a property.
#[derive(Clone, Copy, Debug, Default)]
pub struct PropertyDescriptor {
    pub value: Option<Value>,
    pub getter: Option<Value>,
    pub setter: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<OwnProperty> for PropertyDescriptor {
    #[inline]
    fn from(own: OwnProperty) -> PropertyDescriptor {
        let accessor = own.accessor();
        PropertyDescriptor {
            value: accessor.is_none().then_some(own.value),
            getter: accessor.map(|accessor| accessor.getter),
            setter: accessor.map(|accessor| accessor.setter),
            writable: accessor.is_none().then_some(own.is_writable()),
            enumerable: Some(own.is_enumerable()),
            configurable: Some(own.is_configurable()),
        }
    }
}

impl PropertyDescriptor {
    /// Every field of a data property.
    #[inline]
    pub fn data(value: Value, flags: PropertyFlags) -> PropertyDescriptor {
        OwnProperty::data(value, flags).into()
    }

    #[inline]
    pub fn is_accessor(&self) -> bool {
        self.getter.is_some() || self.setter.is_some()
    }

    #[inline]
    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The property that results from applying these fields to `current`, or None if that is not allowed.
    pub fn apply_to(&self, vm: &Vm, current: Option<OwnProperty>, extensible: bool) -> Option<OwnProperty> {
        let old = match current {
            Some(current) if !current.is_configurable() && !self.keeps_fixed(vm, current.into()) => return None,
            Some(current) => current.into(),
            None if extensible => PropertyDescriptor::default(),
            None => return None,
        };
        let mut flags = PropertyFlags::empty();
        flags.set(PropertyFlags::ENUMERABLE, self.enumerable.or(old.enumerable) == Some(true));
        flags.set(PropertyFlags::CONFIGURABLE, self.configurable.or(old.configurable) == Some(true));
        let field = |new: Option<Value>, old: Option<Value>| new.or(old).unwrap_or(Value::UNDEFINED);
        if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            return Some(OwnProperty::with_accessors(
                vm,
                field(self.getter, old.getter),
                field(self.setter, old.setter),
                flags,
            ));
        }
        flags.set(PropertyFlags::WRITABLE, self.writable.or(old.writable) == Some(true));
        Some(OwnProperty::data(field(self.value, old.value), flags))
    }

    /// Whether these fields are allowed on a property that is not configurable.
    fn keeps_fixed(&self, vm: &Vm, old: PropertyDescriptor) -> bool {
        let same = |new: Option<Value>, old: Option<Value>| {
            new.is_none_or(|new| old.is_some_and(|old| new.same_value(vm, old)))
        };
        let same_data = same(self.value, old.value) && self.writable.is_none_or(|new| Some(new) == old.writable);
        self.configurable != Some(true)
            && self.enumerable.is_none_or(|new| Some(new) == old.enumerable)
            && same(self.getter, old.getter)
            && same(self.setter, old.setter)
            && (old.writable == Some(true) || same_data)
    }
}
