//! `Iterator.zip` and `Iterator.zipKeyed`.

use tackjs_runtime::ops::IteratorRecord;
use tackjs_runtime::{Arguments, Array, JsResult, Object, PropertyKey, Value, Vm, trace_fields};

use super::helper::{Helper, Producer};
use super::protocol::{choose, close_all, open_flattenable, require_object, unopened};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Shortest,
    Longest,
    Strict,
}

/// Iterators that advance together. The arrays are private, and have one element for each iterator.
#[derive(Clone, Copy)]
pub(super) struct Zip {
    mode: Mode,
    /// Undefined for an iterator that has ended.
    iterators: Array,
    next_methods: Array,
    /// What stands in for an iterator that has ended. Undefined does where this is too short.
    padding: Array,
    /// The keys of each result, unless results are arrays.
    keys: Option<Array>,
}
trace_fields!(Zip { iterators, next_methods, padding, keys });

/// <https://tc39.es/ecma262/#sec-iterator.zip>
pub(super) fn zip(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterables = require_object(vm, args.get(0), "Iterator.zip")?;
    let (zip, padding) = Zip::with_options(vm, args.get(1), None)?;
    let input = IteratorRecord::open(vm, iterables.into())?;
    while let Some(iterable) = zip.closing_on_throw(vm, input.next_value(vm))? {
        let added = zip.add(vm, iterable, "Iterator.zip");
        zip.closing_on_throw(vm, added).map_err(|thrown| input.close_after(vm, thrown))?;
    }
    zip.closing_on_throw(vm, padding.map_or(Ok(()), |padding| zip.pad_from_iterable(vm, padding)))?;
    Ok(Helper::create(vm, Producer::Zip(zip)))
}

/// <https://tc39.es/ecma262/#sec-iterator.zipkeyed>
pub(super) fn zip_keyed(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let iterables = require_object(vm, args.get(0), "Iterator.zipKeyed")?;
    let keys = Array::new(vm, &[]);
    let (zip, padding) = Zip::with_options(vm, args.get(1), Some(keys))?;
    let added = iterables.own_keys(vm)?.iter().try_for_each(|key| {
        if iterables.get_own_property(vm, key)?.is_some_and(|own| own.is_enumerable()) {
            let iterable = iterables.get(vm, key)?;
            if !iterable.is_undefined() {
                keys.push(vm, key.to_stored())?;
                zip.add(vm, iterable, "Iterator.zipKeyed")?;
            }
        }
        Ok(())
    });
    zip.closing_on_throw(vm, added)?;
    if let Some(padding) = padding {
        let pad = |index| zip.padding.push(vm, padding.get(vm, PropertyKey::from_stored(keys.elements()[index]))?);
        zip.closing_on_throw(vm, zip.indexes().try_for_each(pad))?;
    }
    Ok(Helper::create(vm, Producer::Zip(zip)))
}

impl Zip {
    /// A zip of nothing yet, and the object that its padding is to come from.
    fn with_options(vm: &Vm, options: Value, keys: Option<Array>) -> JsResult<(Zip, Option<Object>)> {
        let optional_object = |value: Value, what: &str| match value.as_object() {
            None if !value.is_undefined() => Err(vm.type_error(format!("The {what} must be an object or undefined"))),
            object => Ok(object),
        };
        let options = optional_object(options, "options")?;
        let option = |name| options.map_or(Ok(Value::UNDEFINED), |options| options.get(vm, vm.key(name)));
        let modes = [("shortest", Mode::Shortest), ("longest", Mode::Longest), ("strict", Mode::Strict)];
        let mode = choose(vm, option("mode")?, &modes)?;
        let source = if mode == Mode::Longest { optional_object(option("padding")?, "padding")? } else { None };
        let [iterators, next_methods, padding] = std::array::from_fn(|_| Array::new(vm, &[]));
        Ok((Zip { mode, iterators, next_methods, padding, keys }, source))
    }

    fn add(self, vm: &Vm, iterable: Value, method: &str) -> JsResult<()> {
        let record = open_flattenable(vm, iterable, method)?;
        self.iterators.push(vm, record.iterator.into())?;
        self.next_methods.push(vm, record.next)
    }

    fn pad_from_iterable(self, vm: &Vm, iterable: Object) -> JsResult<()> {
        let source = IteratorRecord::open(vm, iterable.into())?;
        for _ in self.indexes() {
            let Some(value) = source.next_value(vm)? else { return Ok(()) };
            self.padding.push(vm, value)?;
        }
        source.close(vm)
    }

    fn indexes(self) -> std::ops::Range<usize> {
        0..self.iterators.length() as usize
    }

    /// Closes the iterators that have not ended.
    pub fn close(self, vm: &Vm, completion: JsResult<()>) -> JsResult<()> {
        let open = self.indexes().filter_map(|index| self.iterators.elements()[index].as_object());
        close_all(vm, open.map(unopened), completion)
    }

    fn closing_on_throw<T>(self, vm: &Vm, result: JsResult<T>) -> JsResult<T> {
        result.map_err(|thrown| self.close(vm, Err(thrown)).expect_err("closing passes an exception on"))
    }

    /// Advances an iterator unless it has ended. One that ends or throws is never closed.
    fn advance<T>(
        self,
        vm: &Vm,
        index: usize,
        step: fn(IteratorRecord, &Vm) -> JsResult<Option<T>>,
    ) -> JsResult<Option<T>> {
        let Some(iterator) = self.iterators.elements()[index].as_object() else { return Ok(None) };
        let result = step(IteratorRecord { iterator, next: self.next_methods.elements()[index] }, vm);
        if !matches!(result, Ok(Some(_))) {
            self.iterators.write(vm, index as u32, Value::UNDEFINED);
        }
        self.closing_on_throw(vm, result)
    }

    /// The helper's next value.
    pub fn step(self, vm: &Vm) -> JsResult<Option<Value>> {
        let (values, mut any_left) = (Array::new(vm, &[]), false);
        for index in self.indexes() {
            let value = self.advance(vm, index, IteratorRecord::next_value)?;
            any_left |= value.is_some();
            let value = match (value, self.mode) {
                (Some(value), _) => value,
                (None, Mode::Longest) => self.padding.elements().get(index).copied().unwrap_or(Value::UNDEFINED),
                (None, Mode::Shortest) => return self.close(vm, Ok(())).map(|()| None),
                (None, Mode::Strict) => return self.require_all_ended(vm, index).map(|()| None),
            };
            values.push(vm, value)?;
        }
        any_left.then(|| self.result(vm, values)).transpose()
    }

    fn require_all_ended(self, vm: &Vm, first_ended: usize) -> JsResult<()> {
        for index in self.indexes().skip(1) {
            if first_ended > 0 || self.advance(vm, index, IteratorRecord::step)?.is_some() {
                return self.close(vm, Err(vm.type_error("The iterators of a strict zip differ in length")));
            }
        }
        Ok(())
    }

    fn result(self, vm: &Vm, values: Array) -> JsResult<Value> {
        let Some(keys) = self.keys else { return Ok(values.into()) };
        let object = Object::with_prototype(vm, None);
        for index in self.indexes() {
            object.create_data_property(
                vm,
                PropertyKey::from_stored(keys.elements()[index]),
                values.elements()[index],
            )?;
        }
        Ok(object.into())
    }
}
