//! The cache of an access with a computed key: the kinds of elements for indexes, and plans for one constant name.

use std::cell::Cell;

use tackjs_heap::Tracer;
use tackjs_profiler::IcState;

use super::feedback::survives;
use super::{Access, Plan, PropertyIc, report};
use crate::{ElementKind, JsResult, JsString, Object, PropertyKey, Value, Vm};

/// An object that gets more properties than this through computed keys is being used as a hash table.
const MAX_KEYED_PROPERTIES: u32 = 48;

bitflags::bitflags! {
    /// What a keyed site has met, other than elements that exist.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct KeyedSeen: u32 {
        /// A hole, or an index past the end.
        const MISSING = 1;
        /// A store changed an array's kind.
        const WIDENED = 1 << 1;
        /// An index into a string.
        const STRING = 1 << 2;
        /// A name or a symbol.
        const NAME = 1 << 3;
        /// A name that was not an atom.
        const LOOSE_NAME = 1 << 4;
        /// A number above the int32s, from a `Uint32Array`.
        const LARGE = 1 << 5;
        /// Anything that takes the generic path.
        const OTHER = 1 << 6;
        /// An index that was boxed as a double.
        const DOUBLE_INDEX = 1 << 7;
    }
}

#[repr(C)]
pub struct KeyedIc {
    /// The plans for `key`.
    pub named: PropertyIc,
    /// The only name so far, or the hole.
    key: Cell<Value>,
    /// One bit for each [`ElementKind`].
    kinds: Cell<u32>,
    seen: Cell<KeyedSeen>,
}

impl KeyedIc {
    /// The object, if the site has already met its kind of elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn familiar(&self, receiver: Value) -> Option<Object> {
        let cell = receiver.as_cell()?;
        // SAFETY: the flags of the other cells that scripts see have a high bit set.
        (self.kinds.get().checked_shr(cell.flags.get().into())? & 1 != 0).then(|| Object(unsafe { cell.cast() }))
    }

    /// The result, if this needs no call and teaches the cache nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_get(&self, receiver: Value, key: Value) -> Option<Value> {
        match key.as_int32() {
            Some(index) => self.familiar(receiver)?.as_dense_array()?.element(index as u32),
            None if key == self.key.get() => self.named.try_get(receiver),
            None => None,
        }
    }

    /// Does the write, if this needs no call and teaches the cache nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_set(&self, vm: &Vm, receiver: Value, key: Value, value: Value) -> bool {
        let array = self.familiar(receiver).and_then(Object::as_writable_array);
        array.zip(key.as_int32()).is_some_and(|(array, index)| array.try_replace(vm, index as u32, value))
    }

    /// `receiver[key]`
    #[inline(never)]
    pub fn get(&self, vm: &Vm, receiver: Value, key: Value) -> JsResult<Value> {
        if let Some((object, index)) = self.familiar(receiver).zip(key.as_int32())
            && let Some(value) = object.fast_element(index as u32)
            && (value.is_int32() || object.element_kind() != ElementKind::Uint32Array)
        {
            return Ok(value);
        }
        if receiver.is_nullish() {
            return Err(vm.nullish_access(receiver, key, false));
        }
        let name = self.convert(vm, key)?;
        let Some(index) = name.as_index() else {
            return match self.plan(vm, Access::Get, receiver, name) {
                Some(plan) => plan.read(vm, receiver, receiver),
                None => receiver.get(vm, name),
            };
        };
        if let Some(string) = receiver.as_string() {
            let unit = string.view(vm).get(index as usize);
            self.note(vm, None, if unit.is_some() { KeyedSeen::STRING } else { KeyedSeen::OTHER });
            return unit.map_or_else(|| receiver.get(vm, name), |unit| Ok(JsString::from_unit(vm, unit).into()));
        }
        self.read_element(vm, receiver, index).map_or_else(|| receiver.get(vm, name), |found| Ok(found.or_undefined()))
    }

    /// The element or the hole, if a fast path can tell. Notes what it meets.
    fn read_element(&self, vm: &Vm, receiver: Value, index: u32) -> Option<Value> {
        let kind = receiver.as_object().map_or(ElementKind::None, Object::element_kind);
        let found = receiver.as_object().and_then(|object| object.fast_element(index));
        let is_missing = kind.is_inline_typed() || (kind.is_dense() && vm.holes_are_plain());
        match found {
            Some(value) if kind == ElementKind::Uint32Array && !value.is_int32() => {
                self.note(vm, Some(kind), KeyedSeen::LARGE)
            }
            Some(_) => self.note(vm, Some(kind), KeyedSeen::empty()),
            None if is_missing => self.note(vm, Some(kind), KeyedSeen::MISSING),
            None => self.note(vm, None, KeyedSeen::OTHER),
        }
        found.or(is_missing.then_some(Value::HOLE))
    }

    /// `key in receiver`
    #[inline(never)]
    pub fn has(&self, vm: &Vm, receiver: Value, key: Value) -> JsResult<bool> {
        if !receiver.is_object() {
            return receiver.has_key(vm, key);
        }
        let name = self.convert(vm, key)?;
        let known = match name.as_index() {
            Some(index) => self.read_element(vm, receiver, index).map(|found| !found.is_hole()),
            None => self.plan(vm, Access::Has, receiver, name).map(|plan| plan.value == Value::TRUE),
        };
        known.map_or_else(|| receiver.has_key(vm, name.as_index().map_or(name.to_stored(), Value::from)), Ok)
    }

    /// `receiver[key] = value`
    #[inline(never)]
    pub fn set(&self, vm: &Vm, receiver: Value, key: Value, value: Value, strict: bool) -> JsResult<()> {
        if receiver.is_nullish() {
            return Err(vm.nullish_access(receiver, key, true));
        }
        let name = self.convert(vm, key)?;
        if self.write(vm, Access::Set, receiver, name, value)? {
            Ok(())
        } else {
            receiver.assign(vm, name, value, strict)
        }
    }

    /// Defines a property or a private field.
    #[inline(never)]
    pub fn define(&self, vm: &Vm, receiver: Value, key: Value, value: Value) -> JsResult<()> {
        let name = self.convert(vm, key)?;
        if self.write(vm, Access::Define, receiver, name, value)? {
            Ok(())
        } else {
            receiver.define_field(vm, name, value)
        }
    }

    /// Does a write if a fast path can, and says whether it did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, vm: &Vm, access: Access, receiver: Value, name: PropertyKey, value: Value) -> JsResult<bool> {
        let Some(object) = receiver.as_object() else {
            self.note(vm, None, KeyedSeen::OTHER);
            return Ok(false);
        };
        let Some(index) = name.as_index() else {
            let shape = object.shape(vm);
            if shape.slot_count() >= MAX_KEYED_PROPERTIES && !name.is_private() && shape.find(name).is_none() {
                object.make_unique(vm);
            }
            let plan = self.plan(vm, access, receiver, name);
            return plan.map_or(Ok(false), |plan| plan.write(vm, receiver, value).map(|()| true));
        };
        let kind = object.element_kind();
        let mut seen = KeyedSeen::empty();
        seen.set(KeyedSeen::MISSING, object.fast_element(index).is_none());
        let mut is_done = object.try_set_fast_element(vm, index, value);
        if let Some(array) =
            object.as_writable_array().filter(|array| !is_done && index == array.length() && vm.holes_are_plain())
        {
            array.push(vm, value)?;
            is_done = true;
        }
        seen.set(KeyedSeen::WIDENED, object.element_kind() != kind);
        let is_known = is_done
            || (seen.contains(KeyedSeen::MISSING) && (kind.is_writable_array() || kind == ElementKind::Indexed));
        self.note(vm, is_known.then_some(kind), if is_known { seen } else { KeyedSeen::OTHER });
        Ok(is_done)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn convert(&self, vm: &Vm, key: Value) -> JsResult<PropertyKey> {
        if key == self.key.get() {
            return Ok(PropertyKey::from_stored(key));
        }
        let name = key.to_key(vm)?;
        match name.as_index() {
            Some(_) if key.is_int32() => {}
            Some(index) if key.is_number() && index <= i32::MAX as u32 => self.note(vm, None, KeyedSeen::DOUBLE_INDEX),
            None if name.to_stored() == key => {}
            None if key.is_string() => self.note(vm, None, KeyedSeen::LOOSE_NAME),
            _ => self.note(vm, None, KeyedSeen::OTHER),
        }
        Ok(name)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, vm: &Vm, access: Access, receiver: Value, name: PropertyKey) -> Option<Plan> {
        if name.to_stored() != self.key.get() {
            self.note_name(vm, name);
            // A dictionary's own table is as quick as the shared one, and its many keys would flood that.
            if name.to_stored() != self.key.get()
                && receiver.as_object().is_some_and(|object| object.shape(vm).is_unique())
            {
                return None;
            }
        }
        self.named.plan(vm, "keyed", access, receiver, name)
    }

    #[inline]
    fn note_name(&self, vm: &Vm, name: PropertyKey) {
        if !self.seen.get().contains(KeyedSeen::NAME) && !vm.cold_feedback.holds(self) {
            self.seen.set(self.seen.get() | KeyedSeen::NAME);
            self.key.set(name.to_stored());
        } else if !self.key.get().is_hole() {
            let from = self.state();
            self.forget_name();
            report(vm, "keyed", from, self.state());
        }
    }

    fn forget_name(&self) {
        self.key.set(Value::HOLE);
        self.named.become_megamorphic();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&self, vm: &Vm, kind: Option<ElementKind>, seen: KeyedSeen) {
        let kinds = self.kinds.get() | kind.map_or(0, |kind| 1 << kind as u8);
        if kinds != self.kinds.get() || !self.seen.get().contains(seen) {
            self.learn(vm, kinds, seen);
        }
    }

    #[inline(never)]
    fn learn(&self, vm: &Vm, kinds: u32, seen: KeyedSeen) {
        if !vm.cold_feedback.holds(self) {
            let from = self.state();
            self.kinds.set(kinds);
            self.seen.set(self.seen.get() | seen);
            report(vm, "keyed", from, self.state());
        }
    }

    /// The kinds of elements that the site has met.
    pub fn kinds(&self) -> impl Iterator<Item = ElementKind> + Clone + use<> {
        let kinds = self.kinds.get();
        (0..32).filter(move |bit| kinds >> bit & 1 != 0).filter_map(ElementKind::from_byte)
    }

    pub fn seen(&self) -> KeyedSeen {
        self.seen.get()
    }

    /// The one name that the site has met.
    pub fn constant_key(&self) -> Option<PropertyKey> {
        Some(self.key.get()).filter(|key| !key.is_hole()).map(PropertyKey::from_stored)
    }

    /// Dense arrays of all kinds are one case, since one guard covers them.
    pub fn state(&self) -> IcState {
        let arrays = self.kinds().any(ElementKind::is_dense_array);
        let others = self.kinds().filter(|kind| !kind.is_dense_array()).count();
        match usize::from(arrays)
            + others
            + usize::from(self.seen().contains(KeyedSeen::STRING))
            + self.named.plan_count()
        {
            cases if cases > super::MAX_CASES || self.named.state() == IcState::Megamorphic => IcState::Megamorphic,
            cases => IcState::of_cases(cases),
        }
    }

    pub(super) fn sweep(&self, vm: &Vm, tracer: &Tracer) {
        if !survives(self.key.get(), tracer) {
            self.forget_name();
        }
        self.named.sweep(vm, tracer);
    }
}
