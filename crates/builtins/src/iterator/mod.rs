//! `Iterator` with its helpers, and the disposable stacks.

mod concat;
mod consume;
mod disposable_stack;
mod from;
mod helper;
mod protocol;
mod transform;
mod zip;

use tackjs_runtime::{Arguments, Blueprint, Intrinsic, JsResult, Member, Object, PropertyKey, Value, Vm};

pub(crate) const GLOBALS: &[Member] = &[
    Member::intrinsic("Iterator", Intrinsic::Iterator),
    Member::intrinsic("DisposableStack", Intrinsic::DisposableStack),
    Member::intrinsic("AsyncDisposableStack", Intrinsic::AsyncDisposableStack),
];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    Some(match id {
        Intrinsic::Iterator => &ITERATOR,
        Intrinsic::IteratorPrototype => &PROTOTYPE,
        Intrinsic::IteratorHelperPrototype => &helper::PROTOTYPE,
        Intrinsic::WrapForValidIteratorPrototype => &from::WRAPPER_PROTOTYPE,
        Intrinsic::DisposableStack => &disposable_stack::SYNC,
        Intrinsic::DisposableStackPrototype => &disposable_stack::SYNC_PROTOTYPE,
        Intrinsic::AsyncDisposableStack => &disposable_stack::ASYNC,
        Intrinsic::AsyncDisposableStackPrototype => &disposable_stack::ASYNC_PROTOTYPE,
        _ => return None,
    })
}

static ITERATOR: Blueprint = Blueprint::constructor(
    "Iterator",
    0,
    construct,
    Some(Intrinsic::IteratorPrototype),
    &[
        Member::method("from", 1, from::from),
        Member::method("concat", 0, concat::concat),
        Member::method("zip", 1, zip::zip),
        Member::method("zipKeyed", 1, zip::zip_keyed),
    ],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::accessor(
        "constructor",
        Some(|vm, _| Ok(vm.intrinsic(Intrinsic::Iterator).into())),
        Some(|vm, args| set_on_heir(vm, args, vm.names.constructor)),
    ),
    Member::method("reduce", 1, consume::reduce),
    Member::method("toArray", 0, consume::to_array),
    Member::method("forEach", 1, consume::for_each),
    Member::method("some", 1, consume::some),
    Member::method("every", 1, consume::every),
    Member::method("find", 1, consume::find),
    Member::method("includes", 1, consume::includes),
    Member::method("map", 1, transform::map),
    Member::method("filter", 1, transform::filter),
    Member::method("take", 1, transform::take),
    Member::method("drop", 1, transform::drop),
    Member::method("flatMap", 1, transform::flat_map),
    Member::method("chunks", 1, transform::chunks),
    Member::method("windows", 1, transform::windows),
    Member::method("Symbol.iterator", 0, |_, args| Ok(args.this)),
    Member::method("Symbol.dispose", 0, dispose),
    Member::accessor(
        "Symbol.toStringTag",
        Some(|vm, _| Ok(vm.string("Iterator").into())),
        Some(|vm, args| set_on_heir(vm, args, vm.symbols.to_string_tag)),
    ),
]);

/// <https://tc39.es/ecma262/#sec-iterator>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    match args.new_target {
        None => Err(vm.type_error("Constructor Iterator requires 'new'")),
        Some(target) if target == args.callee.object() => {
            Err(vm.type_error("Abstract class Iterator not directly constructable"))
        }
        target => Ok(Object::with_prototype(vm, Some(vm.prototype_for(target, Intrinsic::IteratorPrototype)?)).into()),
    }
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_on_heir(vm: &Vm, args: &Arguments<'_>, key: PropertyKey) -> JsResult<Value> {
    let heir = args.this.as_object().filter(|&object| object != vm.intrinsic(Intrinsic::IteratorPrototype));
    let heir = heir.ok_or_else(|| {
        vm.type_error(format!("Cannot assign to read only property '{}' of Iterator.prototype", key.describe(vm)))
    })?;
    if heir.has_own_property(vm, key)? {
        heir.set(vm, key, args.get(0))?;
    } else {
        heir.create_data_property(vm, key, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%iteratorprototype%-%symbol.dispose%>
fn dispose(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if let Some(method) = args.this.get_method(vm, vm.names.return_)? {
        vm.call(method, args.this, &[])?;
    }
    Ok(Value::UNDEFINED)
}
