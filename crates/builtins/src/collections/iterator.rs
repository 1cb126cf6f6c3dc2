//! The iterators of maps and sets: <https://tc39.es/ecma262/#sec-map-iterator-objects>

use std::cell::Cell;

use tackjs_runtime::{
    Arguments, Array, Blueprint, Class, Field, Instance, InstanceData, Intrinsic, JsResult, Member, Trace, Tracer,
    Value, Vm,
};

use super::table::{Collection, Cursor, Flavor};
use super::{Map, Set, wrong_receiver};

pub(super) static MAP_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::method("next", 0, next::<Map>), Member::tag("Map Iterator")])
        .inheriting(Some(Intrinsic::IteratorPrototype));

pub(super) static SET_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[Member::method("next", 0, next::<Set>), Member::tag("Set Iterator")])
        .inheriting(Some(Intrinsic::IteratorPrototype));

/// What an iterator gives of each entry.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Key,
    Value,
    Entry,
}

pub(super) trait Iterable: Flavor {
    const ITERATOR_PROTOTYPE: Intrinsic;

    fn iterator_class() -> &'static Class;
}

macro_rules! iterable {
    ($flavor:ident, $prototype:ident, $name:literal) => {
        impl Iterable for $flavor {
            const ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::$prototype;

            #[inline(always)]
            fn iterator_class() -> &'static Class {
                static CLASS: Class = Class::of::<TableIterator<$flavor>>($name, None);
                &CLASS
            }
        }
    };
}

iterable!(Map, MapIteratorPrototype, "Map Iterator");
iterable!(Set, SetIteratorPrototype, "Set Iterator");

struct TableIterator<F: Iterable> {
    /// None once the iterator is done.
    collection: Field<Option<Collection<F>>>,
    cursor: Cell<Cursor>,
    part: Part,
}

impl<F: Iterable> Trace for TableIterator<F> {
    fn trace(&self, tracer: &mut Tracer) {
        self.collection.trace(tracer);
    }
}

impl<F: Iterable> InstanceData for TableIterator<F> {
    #[inline(always)]
    fn class() -> &'static Class {
        F::iterator_class()
    }
}

/// <https://tc39.es/ecma262/#sec-createmapiterator>
pub(super) fn iterate<F: Iterable>(vm: &Vm, args: &Arguments<'_>, part: Part) -> JsResult<Value> {
    let collection = Collection::<F>::of_this(vm, args)?;
    let iterator = TableIterator { collection: Field::new(Some(collection)), cursor: collection.cursor().into(), part };
    Ok(Instance::new(vm, Some(vm.intrinsic(F::ITERATOR_PROTOTYPE)), iterator).into())
}

#[inline]
fn step<F: Iterable>(vm: &Vm, iterator: Instance<TableIterator<F>>) -> Option<Value> {
    let (collection, mut cursor) = (iterator.collection.get()?, iterator.cursor.get());
    let Some(position) = collection.advance(&mut cursor) else {
        iterator.collection.set(vm, iterator, None);
        return None;
    };
    iterator.cursor.set(cursor);
    Some(match iterator.part {
        Part::Key => collection.key_at(position),
        Part::Value => collection.value_at(position),
        Part::Entry => Array::new(vm, &[collection.key_at(position), collection.value_at(position)]).into(),
    })
}

/// <https://tc39.es/ecma262/#sec-%mapiteratorprototype%.next>
fn next<F: Iterable>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterator = args.this.instance(vm).ok_or_else(|| wrong_receiver(vm, args, F::iterator_class().name))?;
    let value = step::<F>(vm, iterator);
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()).into())
}
