//! Module namespace objects.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Binding, Module, new_binding};
use crate::{
    Exotic, Instance, JsResult, KeyList, Object, OwnProperty, PropertyDescriptor, PropertyFlags, PropertyKey, StrView,
    Trace, Tracer, Value, Vm, object_class,
};

struct Table {
    /// In the order of their code units.
    keys: Vec<PropertyKey>,
    /// The modules keep these alive.
    bindings: FxHashMap<PropertyKey, Binding>,
}

/// The internal slots of a module namespace object.
pub struct Namespace {
    module: Module,
    /// It is made on first use, so that namespaces can export each other.
    table: OnceCell<Table>,
}
object_class!(Namespace, "Module", exotic = NamespaceMethods);

impl Trace for Namespace {
    fn trace(&self, tracer: &mut Tracer) {
        self.module.trace(tracer);
        self.table.get().inspect(|table| table.keys.trace(tracer));
    }
}

impl Module {
    /// The namespace object of a module that is linked.
    pub fn namespace(self, vm: &Vm) -> Value {
        self.namespace_binding(vm).get(0)
    }

    pub(super) fn namespace_binding(self, vm: &Vm) -> Binding {
        self.namespace.get().unwrap_or_else(|| {
            let object = Instance::new(vm, None, Namespace { module: self, table: OnceCell::new() }).object();
            object.put(vm, vm.symbols.to_string_tag, vm.string("Module"), PropertyFlags::empty());
            object.ordinary_prevent_extensions(vm);
            let binding = new_binding(vm, object.into());
            self.namespace.set(vm, self, Some(binding));
            binding
        })
    }
}

impl Instance<Namespace> {
    fn of(vm: &Vm, object: Object) -> Self {
        object.instance(vm).expect("these methods belong to namespaces")
    }

    fn table(&self, vm: &Vm) -> &Table {
        self.table.get_or_init(|| {
            let mut names = Vec::from_iter(self.module.candidate_names());
            names.sort_unstable_by(|first, second| StrView::from(first).units().cmp(StrView::from(second).units()));
            let entries = names.iter().filter_map(|name| {
                let binding = self.module.resolve_export(vm, name).ok()?;
                Some((PropertyKey::from_view(vm, name.into()), binding))
            });
            let (keys, bindings) = entries.map(|entry| (entry.0, entry)).unzip();
            vm.heap.barrier(self.object().0);
            Table { keys, bindings }
        })
    }

    fn binding(self, vm: &Vm, key: PropertyKey) -> Option<Binding> {
        self.table(vm).bindings.get(&key).copied()
    }
}

struct NamespaceMethods;

impl Exotic for NamespaceMethods {
    fn intercepts(&self, _vm: &Vm, _key: PropertyKey) -> bool {
        true
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
        match Instance::of(vm, object).binding(vm, key).map(|binding| binding.get(0)) {
            None => Ok(object.ordinary_get_own_property(vm, key)),
            Some(Value::HOLE) => Err(vm.uninitialized(key)),
            Some(value) => Ok(Some(OwnProperty::data(value, PropertyFlags::WRITABLE | PropertyFlags::ENUMERABLE))),
        }
    }

    fn define(&self, vm: &Vm, object: Object, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let Some(current) = self.get_own_property(vm, object, key)? else { return Ok(false) };
        let wanted = descriptor.apply_to(vm, Some(current), false);
        Ok(wanted.is_some_and(|wanted| wanted.flags == current.flags && wanted.value.same_value(vm, current.value)))
    }

    fn has_property(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        Ok(Instance::of(vm, object).binding(vm, key).is_some() || object.ordinary_get_own_property(vm, key).is_some())
    }

    fn set(&self, _vm: &Vm, _object: Object, _key: PropertyKey, _value: Value, _receiver: Value) -> JsResult<bool> {
        Ok(false)
    }

    fn delete(&self, vm: &Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        self.has_property(vm, object, key).map(|exists| !exists)
    }

    fn own_keys(&self, vm: &Vm, object: Object) -> JsResult<KeyList> {
        let mut keys = KeyList::default();
        Instance::of(vm, object).table(vm).keys.iter().for_each(|&key| keys.push(vm, key));
        keys.push(vm, vm.symbols.to_string_tag);
        Ok(keys)
    }
}
