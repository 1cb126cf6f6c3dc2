//! The entries of an object: its elements or members first, then its properties.

use tackjs_runtime::error::ErrorData;
use tackjs_runtime::promise::Promise;
use tackjs_runtime::{Intrinsic, JsResult, KeyList, Object, OwnProperty, PropertyKey, Value, Vm, ops::IteratorRecord};

use super::heading::{Contents, Heading, text_of};
use super::layout::{Entry, Role};
use super::{Inspector, primitive};

/// How many elements or members are shown.
const MAX_ITEMS: usize = 100;
const MAX_BYTES: u64 = 100;

/// The keys of the properties that the heading and the contents do not cover.
pub(super) fn shown_keys(vm: &Vm, object: Object, heading: &Heading) -> JsResult<KeyList> {
    let is_error = object.instance::<ErrorData>(vm).is_some();
    let hides_indices = heading.is_list() || object.class(vm).name == "String";
    // Listing the indices of a typed array would take memory for each.
    let all = if object.as_typed_view().is_some() { object.ordinary_own_keys(vm) } else { object.own_keys(vm)? };
    let mut keys = KeyList::default();
    for key in all.iter().filter(|key| !(hides_indices && key.as_index().is_some())) {
        vm.poll()?;
        let is_enumerable = own_property(vm, object, key)?.is_some_and(OwnProperty::is_enumerable);
        let is_shown = match is_error.then(|| key.describe(vm)).as_deref() {
            Some("name" | "message" | "stack") => is_enumerable && !heading.text.contains(&text_of(vm, object, key)?),
            _ => is_enumerable,
        };
        if is_shown {
            keys.push(vm, key);
        }
    }
    for key in ["cause", "errors"].into_iter().filter(|_| is_error).map(|name| vm.key(name)) {
        if own_property(vm, object, key)?.is_some_and(|own| !own.is_enumerable()) {
            keys.push(vm, key);
        }
    }
    Ok(keys)
}

/// An export that is still in its dead zone throws, and is shown as undefined.
fn own_property(vm: &Vm, object: Object, key: PropertyKey) -> JsResult<Option<OwnProperty>> {
    object.get_own_property(vm, key).or_else(|thrown| {
        vm.catch(thrown).map(|_| Some(OwnProperty::data(Value::UNDEFINED, tackjs_runtime::PropertyFlags::DATA)))
    })
}

fn remainder(count: u64) -> Option<Entry> {
    (count > 0)
        .then(|| Entry { text: format!("... {}", primitive::counted(count, "more item")), role: Role::Remainder })
}

impl Inspector<'_> {
    pub(super) fn contents(&mut self, object: Object, contents: Contents) -> JsResult<Vec<Entry>> {
        match contents {
            Contents::Nothing | Contents::Described => Ok(Vec::new()),
            Contents::Elements(length) => {
                let keys = object.own_keys(self.vm)?;
                self.elements(object, length, keys.iter().filter_map(PropertyKey::as_index))
            }
            Contents::TypedElements(length) => self.elements(object, length, 0..length as u32),
            Contents::Members(size) => self.members(object, Intrinsic::SetPrototype, size),
            Contents::Pairs(size) => self.members(object, Intrinsic::MapPrototype, size),
            Contents::Bytes => self.bytes(object),
            Contents::Promise => {
                let text = match Promise::from_value(self.vm, object.into()).and_then(Promise::outcome) {
                    None => "<pending>".into(),
                    Some(Ok(value)) => self.value(value)?,
                    Some(Err(reason)) => format!("<rejected> {}", self.value(reason)?),
                };
                Ok(vec![text.into()])
            }
            Contents::Unknown => Ok(vec![String::from("<items unknown>").into()]),
        }
    }

    pub(super) fn property(&mut self, object: Object, key: PropertyKey) -> JsResult<Option<Entry>> {
        let Some(own) = own_property(self.vm, object, key)? else { return Ok(None) };
        let name = primitive::show_key(self.vm, key, own.is_enumerable());
        Ok(Some(format!("{name}: {}", self.stored(own)?.text).into()))
    }

    /// A property's value. A getter is not run.
    fn stored(&mut self, own: OwnProperty) -> JsResult<Entry> {
        let text = match own.accessor().map(|pair| (pair.getter.is_undefined(), pair.setter.is_undefined())) {
            None => self.value(own.value)?,
            Some((false, false)) => "[Getter/Setter]".into(),
            Some((false, true)) => "[Getter]".into(),
            Some((true, false)) => "[Setter]".into(),
            Some((true, true)) => "undefined".into(),
        };
        let is_number = own.value.is_number() || own.value.as_bigint().is_some();
        Ok(Entry { text, role: if is_number { Role::Number } else { Role::Other } })
    }

    /// `present` gives the indices that are no holes, in order.
    fn elements(&mut self, list: Object, length: u64, present: impl Iterator<Item = u32>) -> JsResult<Vec<Entry>> {
        let mut present = present.peekable();
        let (mut entries, mut next) = (Vec::new(), 0);
        while next < length && entries.len() < MAX_ITEMS {
            if let Some(index) = present.next_if(|&index| u64::from(index) <= next) {
                if let Some(own) = own_property(self.vm, list, PropertyKey::index(index))? {
                    entries.push(self.stored(own)?);
                }
                next += 1;
            } else {
                let end = present.peek().map_or(length, |&index| length.min(index.into()));
                entries.push(format!("<{}>", primitive::counted(end - next, "empty item")).into());
                next = end;
            }
        }
        entries.extend(remainder(length - next));
        Ok(entries)
    }

    fn members(&mut self, collection: Object, prototype: Intrinsic, size: u64) -> JsResult<Vec<Entry>> {
        let vm = self.vm;
        let method = vm.intrinsic(prototype).get(vm, vm.symbols.iterator)?;
        let iterator = IteratorRecord::open_with(vm, collection.into(), method)?;
        let mut entries: Vec<Entry> = Vec::new();
        while entries.len() < MAX_ITEMS
            && let Some(member) = iterator.next_value(vm)?
        {
            let text = if prototype == Intrinsic::MapPrototype {
                let [key, value] = [0, 1].map(PropertyKey::index);
                format!("{} => {}", self.value(member.get(vm, key)?)?, self.value(member.get(vm, value)?)?)
            } else {
                self.value(member)?
            };
            entries.push(text.into());
        }
        entries.extend(remainder(size.saturating_sub(entries.len() as u64)));
        Ok(entries)
    }

    fn bytes(&mut self, buffer: Object) -> JsResult<Vec<Entry>> {
        let vm = self.vm;
        let constructor = vm.intrinsic(Intrinsic::Uint8Array).into();
        let (contents, length) = match vm.construct(constructor, &[buffer.into()], constructor) {
            Ok(bytes) => {
                let length = bytes.as_typed_view().map_or(0, |view| u64::from(view.length()));
                let digits = (0..length.min(MAX_BYTES))
                    .map(|index| Ok(format!("{:02x}", bytes.get_index(vm, index)?.to_int32(vm)?)));
                let mut words = digits.collect::<JsResult<Vec<_>>>()?;
                if length > MAX_BYTES {
                    words.push(format!("... {}", primitive::counted(length - MAX_BYTES, "more byte")));
                }
                (format!("[Uint8Contents]: <{}>", words.join(" ")), length)
            }
            Err(thrown) => vm.catch(thrown).map(|_| ("(detached)".into(), 0))?,
        };
        Ok(vec![contents.into(), format!("[byteLength]: {length}").into()])
    }
}
