//! `JSON.parse` with a reviver, which also gets the source text of each primitive.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tackjs_runtime::{
    JsResult, JsString, Object, PropertyDescriptor, PropertyFlags, PropertyKey, RealmSlot, Value, ValueList, Vm,
};

use super::{enumerable_string_keys, parse, root_holder};

/// A parsed value and its place in the text.
struct Parsed {
    value: Value,
    text: Range<usize>,
}

/// What the parser put in each property.
#[derive(Default)]
pub(super) struct Sources {
    /// The values that are in no array or object yet.
    pending: Vec<Parsed>,
    members: FxHashMap<(Object, PropertyKey), Parsed>,
    /// Keeps the keys and the values alive, whatever the reviver deletes.
    roots: ValueList,
}

impl Sources {
    pub(super) fn push(&mut self, vm: &Vm, value: Value, text: Range<usize>) {
        self.roots.push(vm, value);
        self.pending.push(Parsed { value, text });
    }

    /// Makes the last pending values the members of `holder`.
    pub(super) fn assign(&mut self, vm: &Vm, holder: Object, keys: impl ExactSizeIterator<Item = PropertyKey>) {
        let values = self.pending.drain(self.pending.len() - keys.len()..);
        for (key, parsed) in keys.zip(values) {
            self.roots.push(vm, key.to_stored());
            self.members.insert((holder, key), parsed);
        }
    }
}

struct Reviver<'a> {
    vm: &'a Vm,
    function: Value,
    text: JsString,
    sources: Sources,
}

pub(super) fn parse_and_revive(vm: &Vm, text: JsString, function: Value) -> JsResult<Value> {
    let mut sources = Sources::default();
    let holder = root_holder(vm, parse::parse(vm, text, Some(&mut sources))?)?;
    sources.assign(vm, holder, [vm.names.empty].into_iter());
    Reviver { vm, function, text, sources }.revive(holder, vm.names.empty, true)
}

impl Reviver<'_> {
    /// <https://tc39.es/ecma262/#sec-internalizejsonproperty>. The holder is original if it is still where the
    /// parser put it.
    fn revive(&self, holder: Object, key: PropertyKey, is_original: bool) -> JsResult<Value> {
        let vm = self.vm;
        vm.check_stack_and_poll()?;
        let value = holder.get(vm, key)?;
        let parsed = self.sources.members.get(&(holder, key));
        let parsed = parsed.filter(|parsed| is_original && parsed.value.same_value(vm, value));
        if let Some(object) = value.as_object() {
            let revive_member = |key| self.revive_member(object, key, parsed.is_some());
            if object.is_array(vm)? {
                (0..object.length(vm)?).map(|index| PropertyKey::from_u64(vm, index)).try_for_each(revive_member)?;
            } else {
                enumerable_string_keys(vm, object)?.iter().try_for_each(revive_member)?;
            }
        }
        let context = self.context(parsed.filter(|_| !value.is_object()));
        vm.call(self.function, holder.into(), &[key.to_value(vm), value, context.into()])
    }

    fn revive_member(&self, holder: Object, key: PropertyKey, is_original: bool) -> JsResult<()> {
        match self.revive(holder, key, is_original)? {
            Value::UNDEFINED => holder.try_delete(self.vm, key)?,
            value => holder.try_define(self.vm, key, &PropertyDescriptor::data(value, PropertyFlags::DATA))?,
        };
        Ok(())
    }

    fn context(&self, primitive: Option<&Parsed>) -> Object {
        static SHAPE: RealmSlot = RealmSlot::new();
        let vm = self.vm;
        let Some(Parsed { text, .. }) = primitive else { return Object::new(vm) };
        let source = self.text.substring(vm, text.start, text.end);
        Object::with_shape(vm, SHAPE.plain_shape(vm, || [vm.key("source")]), &[source.into()])
    }
}
