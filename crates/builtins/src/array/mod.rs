//! `Array`, its prototype and its iterators.
//!
//! Methods that call back in a loop are JavaScript, in `scripts/`, so that the optimizer can inline them with their
//! callback. The others are native. Those convert their arguments first, which can run script code, and only then ask
//! whether the array is dense.

mod array_like;
mod constructor;
mod copy;
mod iterators;
mod join;
pub(crate) mod merge_sort;
mod mutate;
mod output;
mod script_helpers;
mod search;
mod sort;

pub(crate) use join::join_elements;
pub(crate) use merge_sort::merge_sort;
pub(crate) use script_helpers::HELPERS;
pub(crate) use sort::comparator;
use tackjs_runtime::{Array, Blueprint, Intrinsic, Known, Member, Object, PropertyFlags, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Array", Intrinsic::Array)];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    static TO_STRING: Blueprint = Blueprint::function("toString", 0, join::to_string);
    static VALUES: Blueprint = Blueprint::function("values", 0, iterators::values);
    Some(match id {
        Intrinsic::Array => &constructor::ARRAY,
        Intrinsic::ArrayPrototype => &PROTOTYPE,
        Intrinsic::ArrayToString => &TO_STRING,
        Intrinsic::ArrayValues => &VALUES,
        Intrinsic::ArrayIteratorPrototype => &iterators::PROTOTYPE,
        Intrinsic::ArrayIteratorNext => &iterators::NEXT,
        _ => return None,
    })
}

static PROTOTYPE: Blueprint = Blueprint::custom(
    make_prototype,
    &[
        Member::intrinsic("constructor", Intrinsic::Array),
        Member::method("at", 1, search::at),
        Member::method("concat", 1, copy::concat),
        Member::method("copyWithin", 2, mutate::copy_within),
        Member::method("fill", 1, mutate::fill),
        Member::script("find", include_str!("scripts/find.js")),
        Member::script("findIndex", include_str!("scripts/find_index.js")),
        Member::script("findLast", include_str!("scripts/find_last.js")),
        Member::script("findLastIndex", include_str!("scripts/find_last_index.js")),
        Member::method("lastIndexOf", 1, search::last_index_of),
        Member::method("pop", 0, mutate::pop).known(&Known::ArrayPop),
        Member::method("push", 1, mutate::push).known(&Known::ArrayPush),
        Member::method("reverse", 0, mutate::reverse),
        Member::method("shift", 0, mutate::shift),
        Member::method("unshift", 1, mutate::unshift),
        Member::method("slice", 2, copy::slice),
        Member::method("sort", 1, sort::sort),
        Member::method("splice", 2, mutate::splice),
        Member::method("includes", 1, search::includes),
        Member::method("indexOf", 1, search::index_of),
        Member::method("join", 1, join::join),
        Member::method("keys", 0, iterators::keys),
        Member::method("entries", 0, iterators::entries),
        Member::intrinsic("values", Intrinsic::ArrayValues),
        Member::script("forEach", include_str!("scripts/for_each.js")),
        Member::script("filter", include_str!("scripts/filter.js")),
        Member::method("flat", 0, copy::flat),
        Member::script("flatMap", include_str!("scripts/flat_map.js")),
        Member::script("map", include_str!("scripts/map.js")),
        Member::script("every", include_str!("scripts/every.js")),
        Member::script("some", include_str!("scripts/some.js")),
        Member::script("reduce", include_str!("scripts/reduce.js")),
        Member::script("reduceRight", include_str!("scripts/reduce_right.js")),
        Member::method("toReversed", 0, copy::to_reversed),
        Member::method("toSorted", 1, sort::to_sorted),
        Member::method("toSpliced", 2, copy::to_spliced),
        Member::method("with", 2, copy::with),
        Member::method("toLocaleString", 0, join::to_locale_string),
        Member::intrinsic("toString", Intrinsic::ArrayToString),
        Member::intrinsic("Symbol.iterator", Intrinsic::ArrayValues),
        Member::computed("Symbol.unscopables", unscopables).with_flags(PropertyFlags::CONFIGURABLE),
    ],
);

fn make_prototype(vm: &Vm) -> Object {
    let parent = vm.intrinsic(Intrinsic::ObjectPrototype);
    Array::with_length(vm, 0, Some(parent)).expect("an empty array takes no store").object()
}

/// <https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%>
fn unscopables(vm: &Vm) -> Value {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let list = Object::with_prototype(vm, None);
    NAMES.split(' ').for_each(|name| list.put(vm, vm.key(name), true, PropertyFlags::DATA));
    list.into()
}
