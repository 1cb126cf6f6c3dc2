//! Keyed collections and weak references: <https://tc39.es/ecma262/#sec-keyed-collections>

mod finalization;
mod index;
mod iterator;
mod methods;
mod set_algebra;
mod table;
mod weak_ref;

use tackjs_runtime::{
    Arguments, Blueprint, Class, Intrinsic, JsResult, Member, NativeFn, NativeFunction, Object, RealmSlot, SymbolKind,
    Thrown, Value, Vm,
};

use self::iterator::{Part, iterate};
use self::methods::{
    clear, construct, delete, for_each, get, get_or_insert, get_or_insert_computed, group_by, has, insert, size,
};
use self::table::{Flavor, Table};
use crate::SPECIES;

pub(crate) const GLOBALS: &[Member] = &[
    Member::intrinsic("Map", Intrinsic::Map),
    Member::intrinsic("Set", Intrinsic::Set),
    Member::intrinsic("WeakMap", Intrinsic::WeakMap),
    Member::intrinsic("WeakSet", Intrinsic::WeakSet),
    Member::intrinsic("WeakRef", Intrinsic::WeakRef),
    Member::intrinsic("FinalizationRegistry", Intrinsic::FinalizationRegistry),
];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::Map => &MAP,
        Intrinsic::MapPrototype => &MAP_PROTOTYPE,
        Intrinsic::MapIteratorPrototype => &iterator::MAP_ITERATOR_PROTOTYPE,
        Intrinsic::Set => &SET,
        Intrinsic::SetPrototype => &SET_PROTOTYPE,
        Intrinsic::SetIteratorPrototype => &iterator::SET_ITERATOR_PROTOTYPE,
        Intrinsic::WeakMap => &WEAK_MAP,
        Intrinsic::WeakMapPrototype => &WEAK_MAP_PROTOTYPE,
        Intrinsic::WeakSet => &WEAK_SET,
        Intrinsic::WeakSetPrototype => &WEAK_SET_PROTOTYPE,
        Intrinsic::WeakRef => &weak_ref::CONSTRUCTOR,
        Intrinsic::WeakRefPrototype => &weak_ref::PROTOTYPE,
        Intrinsic::FinalizationRegistry => &finalization::CONSTRUCTOR,
        Intrinsic::FinalizationRegistryPrototype => &finalization::PROTOTYPE,
        _ => return None,
    })
}

macro_rules! flavor {
    ($name:ident, $prototype:ident, width = $width:literal, weak = $is_weak:literal) => {
        #[derive(Clone, Copy)]
        enum $name {}

        impl Flavor for $name {
            const WIDTH: usize = $width;
            const IS_WEAK: bool = $is_weak;
            const PROTOTYPE: Intrinsic = Intrinsic::$prototype;

            #[inline(always)]
            fn class() -> &'static Class {
                static CLASS: Class = Class::of::<Table<$name>>(stringify!($name), None);
                &CLASS
            }
        }
    };
}

flavor!(Map, MapPrototype, width = 2, weak = false);
flavor!(Set, SetPrototype, width = 1, weak = false);
flavor!(WeakMap, WeakMapPrototype, width = 2, weak = true);
flavor!(WeakSet, WeakSetPrototype, width = 1, weak = true);

const fn constructor<F: Flavor>(name: &'static str, members: &'static [Member]) -> Blueprint {
    Blueprint::constructor(name, 0, construct::<F>, Some(F::PROTOTYPE), members)
}

static MAP: Blueprint = constructor::<Map>("Map", &[Member::method("groupBy", 2, group_by), SPECIES]);
static SET: Blueprint = constructor::<Set>("Set", &[SPECIES]);
static WEAK_MAP: Blueprint = constructor::<WeakMap>("WeakMap", &[]);
static WEAK_SET: Blueprint = constructor::<WeakSet>("WeakSet", &[]);

static MAP_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Map),
    Member::method("get", 1, get::<Map>),
    Member::method("set", 2, insert::<Map>),
    Member::method("has", 1, has::<Map>),
    Member::method("delete", 1, delete::<Map>),
    Member::method("clear", 0, clear::<Map>),
    Member::computed("entries", map_entries),
    Member::method("forEach", 1, for_each::<Map>),
    Member::method("keys", 0, |vm, args| iterate::<Map>(vm, args, Part::Key)),
    Member::getter("size", size::<Map>),
    Member::method("values", 0, |vm, args| iterate::<Map>(vm, args, Part::Value)),
    Member::method("getOrInsert", 2, get_or_insert::<Map>),
    Member::method("getOrInsertComputed", 2, get_or_insert_computed::<Map>),
    Member::tag("Map"),
    Member::computed("Symbol.iterator", map_entries),
]);

static SET_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Set),
    Member::method("has", 1, has::<Set>),
    Member::method("add", 1, insert::<Set>),
    Member::method("delete", 1, delete::<Set>),
    Member::method("clear", 0, clear::<Set>),
    Member::method("entries", 0, |vm, args| iterate::<Set>(vm, args, Part::Entry)),
    Member::method("forEach", 1, for_each::<Set>),
    Member::getter("size", size::<Set>),
    Member::computed("values", set_values),
    Member::computed("keys", set_values),
    Member::method("union", 1, set_algebra::union),
    Member::method("intersection", 1, set_algebra::intersection),
    Member::method("difference", 1, set_algebra::difference),
    Member::method("symmetricDifference", 1, set_algebra::symmetric_difference),
    Member::method("isSubsetOf", 1, set_algebra::is_subset_of),
    Member::method("isSupersetOf", 1, set_algebra::is_superset_of),
    Member::method("isDisjointFrom", 1, set_algebra::is_disjoint_from),
    Member::tag("Set"),
    Member::computed("Symbol.iterator", set_values),
]);

static WEAK_MAP_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::WeakMap),
    Member::method("delete", 1, delete::<WeakMap>),
    Member::method("get", 1, get::<WeakMap>),
    Member::method("set", 2, insert::<WeakMap>),
    Member::method("has", 1, has::<WeakMap>),
    Member::method("getOrInsert", 2, get_or_insert::<WeakMap>),
    Member::method("getOrInsertComputed", 2, get_or_insert_computed::<WeakMap>),
    Member::tag("WeakMap"),
]);

static WEAK_SET_PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::WeakSet),
    Member::method("delete", 1, delete::<WeakSet>),
    Member::method("has", 1, has::<WeakSet>),
    Member::method("add", 1, insert::<WeakSet>),
    Member::tag("WeakSet"),
]);

/// A method without parameters that is the value of several properties.
fn shared_method(vm: &Vm, slot: &RealmSlot, name: &str, function: NativeFn) -> Value {
    slot.get_or_init(vm, || NativeFunction::create(vm, name, 0, function, Value::UNDEFINED).into())
}

fn map_entries(vm: &Vm) -> Value {
    static FUNCTION: RealmSlot = RealmSlot::new();
    shared_method(vm, &FUNCTION, "entries", |vm, args| iterate::<Map>(vm, args, Part::Entry))
}

fn set_values(vm: &Vm) -> Value {
    static FUNCTION: RealmSlot = RealmSlot::new();
    shared_method(vm, &FUNCTION, "values", |vm, args| iterate::<Set>(vm, args, Part::Key))
}

/// The error for a method of `class` whose `this` is something else.
#[cold]
fn wrong_receiver(vm: &Vm, args: &Arguments<'_>, class: &str) -> Thrown {
    let name = args.callee.name.to_rust_string(vm);
    let (prefix, name) = name.strip_prefix("get ").map_or(("", &*name), |name| ("get ", name));
    vm.incompatible_receiver(&format!("{prefix}{class}.prototype.{name}"), args.this)
}

fn require_new(vm: &Vm, args: &Arguments<'_>) -> JsResult<Object> {
    args.new_target.ok_or_else(|| vm.type_error(format!("Constructor {} requires 'new'", args.callee.name.view(vm))))
}

/// The value, if it can be held weakly. Otherwise this throws, with a message that starts with `problem`.
#[inline]
fn require_weakly_holdable(vm: &Vm, value: Value, problem: &str) -> JsResult<Value> {
    if value.is_object() || value.as_symbol().is_some_and(|symbol| !symbol.is(SymbolKind::Registered)) {
        Ok(value)
    } else {
        Err(vm.type_error(format!("{problem}: {}", vm.describe(value))))
    }
}
