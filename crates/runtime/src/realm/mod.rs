//! Realms: a global object and a set of intrinsics, each made on first use.

mod blueprint;
mod intrinsic;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use blueprint::{Blueprint, Library, Member};
pub use intrinsic::Intrinsic;
use tackjs_heap::{Gc, Header};

use crate::gc::{Field, GcRefCell, Kind, cell_type};
use crate::shape::{Protector, Validity, Watch};
use crate::{Class, Object, PropertyFlags, PropertyKey, Record, Shape, Value, Vm, trace_fields};

#[repr(C)]
pub struct RealmCell {
    header: Header,
    global: Field<Option<Object>>,
    lexicals: Object,
    array_shape: Field<Option<Gc<Shape>>>,
    array_iteration: Record<Protector>,
    pub(crate) lazy_function_shapes: [Field<Option<Gc<Shape>>>; 4],
    intrinsics: [Field<Option<Object>>; Intrinsic::COUNT],
    /// Indexed by [`RealmSlot`]; holes until they are filled.
    slots: GcRefCell<Vec<Value>>,
}
cell_type!(RealmCell, Realm);
trace_fields!(RealmCell { global, lexicals, array_shape, array_iteration, lazy_function_shapes, intrinsics, slots });

/// A realm.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Realm(pub(crate) Gc<RealmCell>);
trace_fields!(Realm { 0 });

impl Realm {
    pub fn new(vm: &Vm) -> Realm {
        vm.realm_count.set(vm.realm_count.get() + 1);
        vm.megamorphic.clear();
        let realm = Realm(vm.allocate(RealmCell {
            header: Kind::Realm.header(0),
            global: Field::new(None),
            lexicals: Object::with_prototype(vm, None),
            array_shape: Field::new(None),
            array_iteration: Record::untested(vm),
            lazy_function_shapes: [const { Field::new(None) }; 4],
            intrinsics: [const { Field::new(None) }; Intrinsic::COUNT],
            slots: GcRefCell::default(),
        }));
        vm.heap.tenure(realm.0);
        vm.in_realm(realm, || {
            let global = Object::new(vm);
            realm.0.global.set(vm, realm.0, Some(global));
            global.become_watched(vm);
            realm.0.lexicals.become_watched(vm);
            vm.hooks.library.globals.iter().for_each(|members| global.add_members(vm, members));
        });
        realm
    }

    #[inline]
    pub fn global(self) -> Object {
        self.0.global.get().expect("it is made with the realm")
    }

    /// The global `let`, `const` and class bindings, as properties of an object that scripts never see. A binding
    /// in its dead zone is the hole, and a `const` is not writable.
    #[inline]
    pub fn lexicals(self) -> Object {
        self.0.lexicals
    }

    #[inline]
    pub fn intrinsic(self, vm: &Vm, id: Intrinsic) -> Object {
        self.0.intrinsics[id as usize].get().unwrap_or_else(|| vm.in_realm(self, || blueprint::build(vm, id)))
    }

    /// The realm as a value for a root or a hidden slot.
    pub fn to_value(self) -> Value {
        Value::from_cell(self.0)
    }

    pub fn from_value(value: Value) -> Option<Realm> {
        value.downcast().map(Realm)
    }

    /// The shape of arrays that have no named property.
    #[inline]
    pub fn array_shape(self, vm: &Vm) -> Gc<Shape> {
        self.0.array_shape.get().unwrap_or_else(|| {
            let shape = Shape::root(vm, Some(self.intrinsic(vm, Intrinsic::ArrayPrototype)), Class::ARRAY, 0);
            self.0.array_shape.set(vm, self.0, Some(shape));
            shape
        })
    }

    /// A cell that is valid while arrays of `array_shape` iterate as an index loop does.
    #[inline]
    pub fn plain_array_iteration(self, vm: &Vm) -> Option<Gc<Validity>> {
        self.0.array_iteration.check(vm, |watch| {
            let is = |object, key: PropertyKey, expected: Value| {
                watch.data_constant(self.intrinsic(vm, object), key) == Some(expected)
            };
            is(Intrinsic::ArrayPrototype, vm.symbols.iterator, self.intrinsic(vm, Intrinsic::ArrayValues).into())
                && is(
                    Intrinsic::ArrayIteratorPrototype,
                    vm.names.next,
                    self.intrinsic(vm, Intrinsic::ArrayIteratorNext).into(),
                )
                && is(Intrinsic::ArrayIteratorPrototype, vm.names.return_, Value::UNDEFINED)
        })
    }
}

impl Vm {
    /// An intrinsic of the current realm.
    #[inline]
    pub fn intrinsic(&self, id: Intrinsic) -> Object {
        self.realm().intrinsic(self, id)
    }

    /// Whether iterating the value is the same as an index loop over its live `length`.
    #[inline]
    pub fn is_plain_array(&self, value: Value) -> bool {
        let realm = self.realm();
        value.shape_id() == realm.array_shape(self).id() && realm.plain_array_iteration(self).is_some()
    }

    /// `{ value, done }`
    pub fn iterator_result(&self, value: Value, done: bool) -> Object {
        static SHAPE: RealmSlot = RealmSlot::new();
        Object::with_shape(self, SHAPE.plain_shape(self, || [self.names.value, self.names.done]), &[value, done.into()])
    }
}

/// A `static` that names one cached value in each realm: a shape, a protector, or any record.
pub struct RealmSlot(AtomicUsize);

impl RealmSlot {
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> RealmSlot {
        RealmSlot(AtomicUsize::new(0))
    }

    #[inline]
    fn index(&self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        if self.0.load(Ordering::Relaxed) == 0 {
            // If another thread wins the race, its index stands.
            _ = self.0.compare_exchange(0, NEXT.fetch_add(1, Ordering::Relaxed), Ordering::Relaxed, Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed)
    }

    /// The current realm's value.
    #[inline]
    pub fn get_or_init(&self, vm: &Vm, make: impl FnOnce() -> Value) -> Value {
        let (realm, index) = (vm.realm().0, self.index());
        let known = realm.slots.borrow().get(index).copied().filter(|value| !value.is_hole());
        known.unwrap_or_else(|| {
            let value = make();
            let mut slots = realm.slots.borrow_mut(vm, realm);
            let len = slots.len().max(index + 1);
            slots.resize(len, Value::HOLE);
            slots[index] = value;
            value
        })
    }

    #[inline]
    pub fn shape(&self, vm: &Vm, make: impl FnOnce() -> Gc<Shape>) -> Gc<Shape> {
        self.get_or_init(vm, || Value::from_cell(make())).downcast().expect("a slot holds one type")
    }

    /// The shape of a plain object with these data properties.
    #[inline]
    pub fn plain_shape<const N: usize>(&self, vm: &Vm, keys: impl FnOnce() -> [PropertyKey; N]) -> Gc<Shape> {
        self.shape(vm, || {
            let root = Shape::root(vm, Some(vm.intrinsic(Intrinsic::ObjectPrototype)), Class::OBJECT, N as u8);
            keys().into_iter().fold(root, |shape, key| shape.with_property(vm, key, PropertyFlags::DATA))
        })
    }

    /// Whether a condition on the current realm's built-in objects holds. See [`Protector`].
    #[inline]
    pub fn holds(&self, vm: &Vm, condition: impl FnOnce(&Watch<'_>) -> bool) -> bool {
        let protector = Record::<Protector>::from_value(self.get_or_init(vm, || Record::untested(vm).to_value()));
        protector.expect("a slot holds one type").check(vm, condition).is_some()
    }
}
