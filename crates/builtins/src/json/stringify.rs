//! `JSON.stringify`. An object with a shared shape is read straight from its slots for as long as it keeps that shape.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use tackjs_runtime::gc::Kind;
use tackjs_runtime::ops::MAX_SAFE_INTEGER;
use tackjs_runtime::{
    Arguments, Intrinsic, JsResult, JsString, KeyList, Object, PropertyFlags, PropertyKey, RealmSlot, StrView, Thrown,
    Value, ValueList, Vm,
};

use super::output::Output;
use super::raw::RawJson;
use super::{enumerable_string_keys, root_holder};

const MAX_GAP: usize = 10;
/// Open objects up to this depth are found by a search, and deeper ones in a set.
const SEARCHED_DEPTH: usize = 32;

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub(super) fn stringify(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (value, replacer) = (args.get(0), args.get(1));
    let mut serializer = Serializer {
        vm,
        replacer: replacer.is_callable().then_some(replacer),
        chosen_keys: &chosen_keys(vm, replacer)?,
        gap: gap(vm, args.get(2))?,
        output: Output::new(),
        path: ValueList::new(),
        deep_objects: FxHashSet::default(),
        plain_prototypes: [Intrinsic::ObjectPrototype, Intrinsic::ArrayPrototype].map(|id| Some(vm.intrinsic(id))),
    };
    let holder = if serializer.replacer.is_some() { root_holder(vm, value)?.into() } else { Value::UNDEFINED };
    let Some(value) = serializer.substitute(holder, vm.names.empty, value)? else { return Ok(Value::UNDEFINED) };
    serializer.write(vm.names.empty, value)?;
    serializer.output.finish(vm).map(Value::from)
}

/// The keys that an array as the replacer lists.
fn chosen_keys(vm: &Vm, replacer: Value) -> JsResult<Option<KeyList>> {
    let Some(list) = replacer.as_object().filter(|list| !list.is_callable()) else { return Ok(None) };
    if !list.is_array(vm)? {
        return Ok(None);
    }
    let (mut keys, mut seen) = (KeyList::default(), FxHashSet::default());
    for index in 0..list.length(vm)? {
        vm.poll()?;
        let item = list.get_index(vm, index)?;
        let primitive = item.as_object().and_then(|object| object.wrapped_value(vm)).unwrap_or(item);
        if primitive.is_string() || primitive.is_number() {
            let key = PropertyKey::from_string(vm, item.to_string(vm)?);
            if seen.insert(key) {
                keys.push(vm, key);
            }
        }
    }
    Ok(Some(keys))
}

/// What one level is indented by.
fn gap<'a>(vm: &Vm, space: Value) -> JsResult<StrView<'a>> {
    let space = unwrap_primitive(vm, space)?;
    let text = space.as_string().map(|text| text.view(vm));
    Ok(text.map_or_else(
        || StrView::Latin1(&[b' '; MAX_GAP][..(space.as_number().unwrap_or(0.0) as usize).min(MAX_GAP)]),
        |text| text.slice(0..text.len().min(MAX_GAP)),
    ))
}

/// Converts a Number, String, Boolean or BigInt object to a primitive.
fn unwrap_primitive(vm: &Vm, value: Value) -> JsResult<Value> {
    match value.as_object().and_then(|object| object.wrapped_value(vm)) {
        Some(wrapped) if wrapped.is_number() => value.to_number(vm).map(Value::from),
        Some(wrapped) if wrapped.is_string() => value.to_string(vm).map(Value::from),
        Some(wrapped) if wrapped.as_symbol().is_none() => Ok(wrapped),
        _ => Ok(value),
    }
}

struct Serializer<'a> {
    vm: &'a Vm,
    replacer: Option<Value>,
    chosen_keys: &'a Option<KeyList>,
    gap: StrView<'a>,
    output: Output,
    /// The stored key and the value of each open array or object.
    path: ValueList,
    deep_objects: FxHashSet<Object>,
    plain_prototypes: [Option<Object>; 2],
}

impl Serializer<'_> {
    /// The value to write for a property, once `toJSON` and the replacer have had their say. None to leave it out.
    #[inline(always)]
    fn substitute(&self, holder: Value, key: PropertyKey, value: Value) -> JsResult<Option<Value>> {
        if self.replacer.is_none() {
            if value.is_number() || value.is_string() || value.is_boolean() || value.is_null() {
                return Ok(Some(value));
            }
            if value.as_object().is_some_and(|object| self.is_plain(object)) {
                return Ok(Some(value));
            }
        }
        self.substitute_any(holder, key, value)
    }

    /// Whether this is an ordinary object or an array, and has no `toJSON`.
    #[inline]
    fn is_plain(&self, object: Object) -> bool {
        static LACKS_TO_JSON: RealmSlot = RealmSlot::new();
        let (vm, shape) = (self.vm, object.shape(self.vm));
        matches!(object.kind(), Kind::Object | Kind::Array)
            && self.plain_prototypes.contains(&shape.prototype)
            && shape.find(vm.names.to_json).is_none()
            && LACKS_TO_JSON.holds(vm, |watch| {
                let mut prototypes = self.plain_prototypes.into_iter().flatten();
                prototypes.all(|prototype| watch.data_constant(prototype, vm.names.to_json) == Some(Value::UNDEFINED))
            })
    }

    fn substitute_any(&self, holder: Value, key: PropertyKey, mut value: Value) -> JsResult<Option<Value>> {
        let vm = self.vm;
        if value.is_object() || value.as_bigint().is_some() {
            let to_json = value.get(vm, vm.names.to_json)?;
            if to_json.is_callable() {
                value = vm.call(to_json, value, &[key.to_value(vm)])?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = vm.call(replacer, holder, &[key.to_value(vm), value])?;
        }
        let value = unwrap_primitive(vm, value)?;
        Ok((!value.is_undefined() && !value.is_callable() && value.as_symbol().is_none()).then_some(value))
    }

    /// Writes a value from `substitute`.
    #[inline(always)]
    fn write(&mut self, key: PropertyKey, value: Value) -> JsResult<()> {
        if let Some(integer) = value.as_int32() {
            self.output.push_integer(integer.into());
        } else if let Some(number) = value.as_number() {
            self.write_double(number);
        } else if let Some(string) = value.as_string() {
            self.write_string(string)?;
        } else if let Some(object) = value.as_object() {
            self.write_nested(key, object)?;
        } else {
            match value {
                Value::TRUE => self.output.push_bytes(b"true"),
                Value::FALSE => self.output.push_bytes(b"false"),
                Value::NULL => self.output.push_bytes(b"null"),
                _ => return Err(self.vm.type_error("Do not know how to serialize a BigInt")),
            }
        }
        Ok(())
    }

    fn write_double(&mut self, number: f64) {
        if number.abs() <= MAX_SAFE_INTEGER as f64 && number as i64 as f64 == number {
            self.output.push_integer(number as i64);
        } else if number.is_finite() {
            self.output.push_bytes(ryu_js::Buffer::new().format_finite(number).as_bytes());
        } else {
            self.output.push_bytes(b"null");
        }
    }

    fn write_string(&mut self, string: JsString) -> JsResult<()> {
        self.output.push_quoted(self.vm, string.view(self.vm))
    }

    fn depth(&self) -> usize {
        self.path.len() / 2
    }

    fn write_nested(&mut self, key: PropertyKey, object: Object) -> JsResult<()> {
        let (vm, depth) = (self.vm, self.depth());
        vm.check_stack()?;
        if let Some(raw) = object.instance::<RawJson>(vm) {
            self.output.push_view(raw.0.view(vm));
            return Ok(());
        }
        let is_deep = depth >= SEARCHED_DEPTH;
        let is_open = self.path[..2 * depth.min(SEARCHED_DEPTH)].contains(&object.into())
            || (is_deep && !self.deep_objects.insert(object));
        if is_open {
            return Err(self.circular_structure(key, object));
        }
        self.path.push(vm, key.to_stored());
        self.path.push(vm, object);
        let is_array = object.is_array(vm)?;
        self.output.push(if is_array { b'[' } else { b'{' });
        let count = if is_array { self.write_elements(object)? } else { self.write_properties(object)? };
        self.path.truncate(2 * depth);
        if is_deep {
            self.deep_objects.remove(&object);
        }
        if count > 0 {
            self.break_line();
        }
        self.output.push(if is_array { b']' } else { b'}' });
        Ok(())
    }

    #[inline(always)]
    fn break_line(&mut self) {
        if !self.gap.is_empty() {
            self.output.push(b'\n');
            (0..self.depth()).for_each(|_| self.output.push_view(self.gap));
        }
    }

    /// Starts a member that has `position` others before it.
    #[inline(always)]
    fn start_member(&mut self, position: u64) -> JsResult<()> {
        if position > 0 {
            self.output.push(b',');
        }
        self.break_line();
        self.output.check_length(self.vm)?;
        self.vm.poll()
    }

    /// Gives the number of elements.
    fn write_elements(&mut self, array: Object) -> JsResult<u64> {
        let (vm, length) = (self.vm, array.length(self.vm)?);
        // Each element takes at least two characters. This also keeps every position an array index.
        vm.check_string_length(usize::try_from(length * 2).unwrap_or(usize::MAX))?;
        for index in 0..length {
            self.start_member(index)?;
            let key = PropertyKey::index(index as u32);
            let element = array.fast_element(index as u32).map_or_else(|| array.get(vm, key), Ok)?;
            let element = self.substitute(array.into(), key, element)?;
            self.write(key, element.unwrap_or(Value::NULL))?;
        }
        Ok(length)
    }

    /// Gives the number of properties that were written.
    fn write_properties(&mut self, object: Object) -> JsResult<u64> {
        let (vm, shape) = (self.vm, object.shape(self.vm));
        if let Some(keys) = self.chosen_keys {
            return self.write_listed(object, keys);
        }
        if object.kind() != Kind::Object || shape.is_unique() || object.may_have_elements(vm) {
            return self.write_listed(object, &enumerable_string_keys(vm, object)?);
        }
        let mut count = 0;
        for property in (0..).map_while(|position| shape.property_at(position)) {
            if property.flags.contains(PropertyFlags::ENUMERABLE) && property.key.as_atom().is_some() {
                let is_in_slot = object.shape_id() == shape.id() && !property.flags.contains(PropertyFlags::ACCESSOR);
                let value =
                    if is_in_slot { object.read_slot(vm, property.slot) } else { object.get(vm, property.key)? };
                self.write_property(object, property.key, value, &mut count)?;
            }
        }
        Ok(count)
    }

    #[inline(never)]
    fn write_listed(&mut self, object: Object, keys: &KeyList) -> JsResult<u64> {
        let mut count = 0;
        for key in keys.iter() {
            self.vm.poll()?;
            self.write_property(object, key, object.get(self.vm, key)?, &mut count)?;
        }
        Ok(count)
    }

    #[inline(always)]
    fn write_property(&mut self, holder: Object, key: PropertyKey, value: Value, count: &mut u64) -> JsResult<()> {
        let Some(value) = self.substitute(holder.into(), key, value)? else { return Ok(()) };
        self.start_member(*count)?;
        *count += 1;
        self.write_string(key.to_string(self.vm))?;
        self.output.push(b':');
        if !self.gap.is_empty() {
            self.output.push(b' ');
        }
        self.write(key, value)
    }

    /// The error that shows the first and the last steps of a cycle.
    #[cold]
    fn circular_structure(&self, closing_key: PropertyKey, start: Object) -> Thrown {
        let vm = self.vm;
        let name_key = |key: PropertyKey| match key.as_index() {
            Some(index) => format!("index {index}"),
            None if key == vm.names.empty => "<anonymous>".into(),
            None => format!("property '{}'", key.describe(vm)),
        };
        let name_object = |object: Object| format!("object with constructor '{}'", vm.constructor_name(object));
        let open = self.path.as_chunks::<2>().0.iter();
        let steps = open.filter_map(|&[key, object]| Some((PropertyKey::from_stored(key), object.as_object()?)));
        let steps: Vec<_> = steps.skip_while(|&(_, object)| object != start).skip(1).collect();
        let mut message = format!("Converting circular structure to JSON\n    --> starting at {}", name_object(start));
        for (position, &(key, object)) in steps.iter().enumerate() {
            if position < 2 || position == steps.len() - 1 {
                _ = write!(message, "\n    |     {} -> {}", name_key(key), name_object(object));
            } else if position == 2 {
                message.push_str("\n    |     ...");
            }
        }
        vm.type_error(format!("{message}\n    --- {} closes the circle", name_key(closing_key)))
    }
}
