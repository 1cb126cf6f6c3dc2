//! Access plans: what a property access does for one shape. This is the one place where lookups become fast paths.

use std::mem::offset_of;

use tackjs_heap::{Gc, Tracer};

use super::feedback::{survives, tenured};
use crate::object::{Accessor, SlotPlace};
use crate::shape::{Property, ShapeFlags, Validity};
use crate::{Class, Intrinsic, JsResult, Known, Object, PropertyFlags, PropertyKey, Shape, ShapeId, Value, Vm};

/// What an instruction does with a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Get,
    /// `in`
    Has,
    Set,
    Define,
}

/// What a plan does once its shape and its validity cell have been checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Action {
    /// Reads or writes the receiver's in-object slot.
    #[default]
    InlineSlot,
    /// Reads or writes the receiver's out-of-line slot.
    OutOfLineSlot,
    /// Gives the value: a prototype's or a global constant, undefined for a missing key, or the answer to `in`.
    Constant,
    /// Reads or writes a slot of the object that is the value.
    HolderSlot,
    /// Calls the getter or setter that is the value.
    Accessor,
    /// Calls the getter in the receiver's slot.
    OwnGetter,
    /// Moves to the shape that is the value, and writes its last slot.
    AddSlot,
    ArrayLength,
    StringLength,
    TypedArrayLength,
}

/// Guards and one action. All zeros is the empty plan, which no value matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Plan {
    pub shape: ShapeId,
    pub action: Action,
    out_of_line: bool,
    index: u16,
    pub value: Value,
    pub validity: Option<Gc<Validity>>,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan::new(ShapeId::NONE, Action::InlineSlot)
    }
}

impl Plan {
    pub const ACTION_OFFSET: usize = offset_of!(Plan, action);
    pub const INDEX_OFFSET: usize = offset_of!(Plan, index);
    pub const VALUE_OFFSET: usize = offset_of!(Plan, value);
    pub const VALIDITY_OFFSET: usize = offset_of!(Plan, validity);

    fn new(shape: ShapeId, action: Action) -> Plan {
        Plan { shape, action, out_of_line: false, index: 0, value: Value::HOLE, validity: None }
    }

    fn with_value(self, vm: &Vm, value: Value) -> Plan {
        Plan { value: tenured(vm, value), ..self }
    }

    fn at(self, place: SlotPlace) -> Option<Plan> {
        let (SlotPlace::Inline(index) | SlotPlace::OutOfLine(index)) = place;
        let out_of_line = matches!(place, SlotPlace::OutOfLine(_));
        let action = if out_of_line && self.action == Action::InlineSlot { Action::OutOfLineSlot } else { self.action };
        Some(Plan { action, out_of_line, index: u16::try_from(index).ok()?, ..self })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(&self) -> SlotPlace {
        if self.out_of_line { SlotPlace::OutOfLine(self.index.into()) } else { SlotPlace::Inline(self.index.into()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_valid(&self) -> bool {
        self.validity.is_none_or(|cell| cell.is_valid())
    }

    pub(super) fn survives(&self, vm: &Vm, tracer: &Tracer) -> bool {
        let is_needed = |shape: Gc<Shape>| tracer.is_marked(shape) && !shape.has(ShapeFlags::RETIRED);
        vm.shape(self.shape).is_none_or(is_needed) && survives(self.value, tracer)
    }

    /// The plan for an access to this receiver, with a key that is no index. None if it cannot be cached.
    pub fn for_receiver(vm: &Vm, access: Access, receiver: Value, key: PropertyKey) -> Option<Plan> {
        // This makes a lazy property, which can change the shape.
        receiver.as_object().inspect(|object| _ = object.find_named(vm, key));
        Plan::for_shape(vm, access, receiver.shape_id(), key)
    }

    /// The plan for an access to any receiver with this shape.
    pub fn for_shape(vm: &Vm, access: Access, id: ShapeId, key: PropertyKey) -> Option<Plan> {
        let Some(shape) = vm.shape(id) else {
            return (access == Access::Get && !key.is_private()).then(|| Plan::for_primitive(vm, id, key))?;
        };
        if shape.class.is(Class::ARRAY) && key == vm.names.length {
            return (access == Access::Get && shape.observe(false)).then(|| Plan::new(id, Action::ArrayLength));
        }
        let own = shape.find(key);
        let is_opaque = shape.has(ShapeFlags::RETIRED)
            || (shape.has(ShapeFlags::LAZY_FUNCTION) && vm.is_function_property(key))
            || own.is_some_and(|property| property.flags.contains(PropertyFlags::LAZY))
            || shape.class.exotic.is_some_and(|exotic| !key.is_private() && exotic.intercepts(vm, key));
        let plan = match own {
            _ if is_opaque => None,
            Some(property) => Plan::for_own(vm, access, shape, property),
            None => Plan::for_absent(vm, access, shape, key),
        };
        plan.filter(|_| !shape.has(ShapeFlags::RETIRED) && shape.observe(own.is_none()))
    }

    fn for_primitive(vm: &Vm, id: ShapeId, key: PropertyKey) -> Option<Plan> {
        let prototype = match id {
            ShapeId::STRING if key == vm.names.length => return Some(Plan::new(id, Action::StringLength)),
            ShapeId::STRING => Intrinsic::StringPrototype,
            ShapeId::NUMBER => Intrinsic::NumberPrototype,
            ShapeId::BOOLEAN => Intrinsic::BooleanPrototype,
            ShapeId::SYMBOL => Intrinsic::SymbolPrototype,
            ShapeId::BIGINT => Intrinsic::BigIntPrototype,
            _ => return None,
        };
        let (validity, found) = vm.intrinsic(prototype).watched_lookup(vm, key)?;
        Plan::reading(vm, id, Some(validity), found)
    }

    fn for_own(vm: &Vm, access: Access, shape: Gc<Shape>, property: Property) -> Option<Plan> {
        let flags = property.flags;
        let is_unwatched = !shape.has(ShapeFlags::WATCHED) || flags.contains(PropertyFlags::MUTABLE);
        let action = match access {
            Access::Has => return Some(Plan::new(shape.id(), Action::Constant).with_value(vm, Value::TRUE)),
            Access::Get if flags.contains(PropertyFlags::ACCESSOR) => Action::OwnGetter,
            Access::Get => Action::InlineSlot,
            Access::Set if flags.contains(PropertyFlags::WRITABLE) && is_unwatched => Action::InlineSlot,
            Access::Define if flags.attributes() == PropertyFlags::DATA && is_unwatched => Action::InlineSlot,
            Access::Set | Access::Define => return None,
        };
        Plan::new(shape.id(), action).at(shape.place(property.slot))
    }

    fn for_absent(vm: &Vm, access: Access, shape: Gc<Shape>, key: PropertyKey) -> Option<Plan> {
        let (validity, found) = match shape.prototype.filter(|_| access != Access::Define && !key.is_private()) {
            Some(prototype) => prototype.watched_lookup(vm, key).map(|(cell, found)| (Some(cell), found))?,
            None => (None, None),
        };
        let plan = |action, value| Plan { validity, ..Plan::new(shape.id(), action) }.with_value(vm, value);
        match (access, found) {
            (Access::Has, _) => Some(plan(Action::Constant, found.is_some().into())),
            (Access::Get | Access::Set, _) if key.is_private() => None,
            (Access::Get, _) => Plan::reading(vm, shape.id(), validity, found),
            (Access::Set, Some((holder, property))) if !property.flags.contains(PropertyFlags::WRITABLE) => {
                let setter = Plan::constant_accessor(vm, holder, property)?.setter;
                setter.is_callable().then(|| plan(Action::Accessor, setter))
            }
            _ => {
                let is_closed = shape.has(ShapeFlags::NOT_EXTENSIBLE) && !key.is_private();
                if is_closed || shape.has(ShapeFlags::LAZY_FUNCTION) || !shape.can_share_another() {
                    return None;
                }
                let flags = if key.is_private() { PropertyFlags::WRITABLE } else { PropertyFlags::DATA };
                let next = shape.try_with_property(vm, key, flags)?;
                plan(Action::AddSlot, Value::from_cell(next)).at(next.place(next.find(key)?.slot))
            }
        }
    }

    fn constant_accessor(vm: &Vm, holder: Object, property: Property) -> Option<Gc<Accessor>> {
        holder.own_at(vm, property).accessor().filter(|_| !property.flags.contains(PropertyFlags::MUTABLE))
    }

    /// The plan that reads what a watched lookup found.
    pub fn reading(
        vm: &Vm,
        id: ShapeId,
        validity: Option<Gc<Validity>>,
        found: Option<(Object, Property)>,
    ) -> Option<Plan> {
        let plan = |action, value| Plan { validity, ..Plan::new(id, action) }.with_value(vm, value);
        match found {
            None => Some(plan(Action::Constant, Value::UNDEFINED)),
            Some((holder, property)) if property.flags.contains(PropertyFlags::ACCESSOR) => {
                let getter = Plan::constant_accessor(vm, holder, property)?.getter;
                let action = match getter.known() {
                    Some(Known::TypedArrayLength) => Action::TypedArrayLength,
                    _ if getter.is_undefined() => Action::Constant,
                    _ => Action::Accessor,
                };
                Some(plan(action, getter))
            }
            Some((holder, property)) if property.flags.contains(PropertyFlags::MUTABLE) => {
                plan(Action::HolderSlot, holder.into()).at(holder.shape(vm).place(property.slot))
            }
            Some((holder, property)) => Some(plan(Action::Constant, holder.read_slot(vm, property.slot))),
        }
    }

    /// The result of a read that calls nothing. The receiver has the plan's shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_quickly(&self, receiver: Value) -> Option<Value> {
        // SAFETY: a plan names a slot only for an object's shape, or for its holder while it is valid.
        unsafe {
            let object = |value: Value| Object(Gc::from_address(value.bits() as usize));
            if self.action == Action::InlineSlot {
                return Some(object(receiver).read_place(SlotPlace::Inline(self.index.into())));
            }
            if self.action == Action::Constant {
                return self.is_valid().then_some(self.value);
            }
            match self.action {
                Action::OutOfLineSlot => Some(object(receiver).read_place(SlotPlace::OutOfLine(self.index.into()))),
                Action::HolderSlot if self.is_valid() => Some(object(self.value).read_place(self.place())),
                Action::ArrayLength => object(receiver).as_array().map(|array| array.length().into()),
                Action::StringLength => receiver.as_string().map(|string| Value::int32(string.len() as i32)),
                _ => None,
            }
        }
    }

    /// Runs a valid plan for a read. The receiver has the plan's shape; a getter gets `this`.
    #[inline]
    pub(super) fn read(&self, vm: &Vm, receiver: Value, this: Value) -> JsResult<Value> {
        if let Some(value) = self.read_quickly(receiver) {
            return Ok(value);
        }
        let typed_view = this.as_object().and_then(Object::as_typed_view);
        let getter = match (self.action, receiver.as_object(), typed_view) {
            (Action::TypedArrayLength, _, Some(view)) if view.length() != 0 => return Ok(view.length().into()),
            // SAFETY: the place is a slot of the receiver's shape.
            (Action::OwnGetter, Some(object), _) => unsafe {
                object
                    .read_place(self.place())
                    .downcast::<Accessor>()
                    .map_or(Value::UNDEFINED, |accessor| accessor.getter)
            },
            _ => self.value,
        };
        if getter.is_undefined() { Ok(getter) } else { vm.call(getter, this, &[]) }
    }

    /// Does a write that calls nothing, and says whether it did. The receiver has the plan's shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_quickly(&self, vm: &Vm, receiver: Value, value: Value) -> bool {
        // SAFETY: as in `read_quickly`; and the value of an `AddSlot` is the shape that follows the receiver's.
        unsafe {
            let object = |value: Value| Object(Gc::from_address(value.bits() as usize));
            match self.action {
                Action::InlineSlot | Action::OutOfLineSlot => object(receiver).write_place(vm, self.place(), value),
                Action::AddSlot if self.is_valid() => {
                    object(receiver).add_slot(vm, Gc::from_address(self.value.bits() as usize), self.place(), value);
                }
                Action::HolderSlot if self.is_valid() => object(self.value).write_place(vm, self.place(), value),
                _ => return false,
            }
        }
        true
    }

    /// Runs a valid plan for a write. The receiver has the plan's shape.
    #[inline]
    pub(super) fn write(&self, vm: &Vm, receiver: Value, value: Value) -> JsResult<()> {
        if self.write_quickly(vm, receiver, value) {
            Ok(())
        } else {
            vm.call(self.value, receiver, &[value]).map(|_| ())
        }
    }
}
