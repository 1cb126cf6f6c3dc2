//! `Atomics`.

mod wait;

use tackjs_runtime::{Arguments, Blueprint, ElementKind, JsResult, Member, Value, Vm};
pub(super) use wait::WaiterList;
pub use wait::{has_timed_waits, settle_async_waits};

use super::memory::{Word, with_word};
use super::typed_array::{TypedArray, TypedData};
use super::{detached_error, element};

pub(super) static ATOMICS: Blueprint = Blueprint::object(&[
    Member::method("load", 2, load),
    Member::method("store", 3, store),
    Member::method("add", 3, |vm, args| modify(vm, args, u64::wrapping_add)),
    Member::method("sub", 3, |vm, args| modify(vm, args, u64::wrapping_sub)),
    Member::method("and", 3, |vm, args| modify(vm, args, |old, operand| old & operand)),
    Member::method("or", 3, |vm, args| modify(vm, args, |old, operand| old | operand)),
    Member::method("xor", 3, |vm, args| modify(vm, args, |old, operand| old ^ operand)),
    Member::method("exchange", 3, |vm, args| modify(vm, args, |_, operand| operand)),
    Member::method("compareExchange", 4, compare_exchange),
    Member::method("isLockFree", 1, is_lock_free),
    Member::method("wait", 4, wait::wait),
    Member::method("waitAsync", 4, wait::wait_async),
    Member::method("notify", 3, wait::notify),
    Member::method("pause", 0, pause),
    Member::tag("Atomics"),
]);

/// An element that existed when the arguments were checked.
#[derive(Clone, Copy)]
struct Location {
    array: TypedArray,
    index: usize,
}

impl Location {
    /// The element that the first two arguments name, in an array that `accepts` allows and `what` describes.
    fn find(vm: &Vm, args: &Arguments<'_>, what: &str, accepts: impl Fn(TypedArray) -> bool) -> JsResult<Location> {
        let array = args.get(0).instance::<TypedData>(vm).filter(|&array| accepts(array));
        let array =
            array.ok_or_else(|| vm.type_error(format!("{} is not {what} typed array", vm.describe(args.get(0)))))?;
        let length = checked_length(vm, array)?;
        let index = args.get(1).to_index(vm, "atomic access index")?;
        if index >= length as u64 {
            return Err(vm.range_error("Invalid atomic access index"));
        }
        Ok(Location { array, index: index as usize })
    }

    fn of_integer(vm: &Vm, args: &Arguments<'_>) -> JsResult<Location> {
        let accepts =
            |array: TypedArray| !element::is_float(array.kind) && array.kind != ElementKind::Uint8ClampedArray;
        Location::find(vm, args, "an integer", accepts)
    }

    /// The bits of an operand, and no others.
    fn encode(self, vm: &Vm, value: Value) -> JsResult<u64> {
        Ok(element::encode(vm, self.array.kind, value)? & u64::MAX >> (64 - 8 * self.array.kind.element_bytes()))
    }

    /// Atomically replaces the bits, unless `change` gives None, and gives what they were.
    #[inline]
    fn update(self, vm: &Vm, change: impl Fn(u64) -> Option<u64>) -> JsResult<u64> {
        if self.index >= checked_length(vm, self.array)? {
            return Err(vm.range_error("Invalid atomic access index"));
        }
        Ok(with_word!(self.array.kind, |W| {
            let cell = &W::cells(self.array.bytes())[self.index];
            W::update(cell, |old| change(old.widen()).map(W::truncate)).widen()
        }))
    }

    #[inline]
    fn update_value(self, vm: &Vm, change: impl Fn(u64) -> Option<u64>) -> JsResult<Value> {
        element::decode(vm, self.array.kind, self.update(vm, change)?)
    }
}

fn checked_length(vm: &Vm, array: TypedArray) -> JsResult<usize> {
    if array.is_out_of_bounds() { Err(detached_error(vm, "an atomic operation")) } else { Ok(array.length()) }
}

/// <https://tc39.es/ecma262/#sec-atomics.load>
fn load(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Location::of_integer(vm, args)?.update_value(vm, |_| None)
}

/// <https://tc39.es/ecma262/#sec-atomics.store>
fn store(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let (location, value) = (Location::of_integer(vm, args)?, args.get(2));
    let value = if element::is_bigint(location.array.kind) {
        value.to_bigint(vm)?.into()
    } else {
        value.to_integer(vm)?.into()
    };
    let bits = location.encode(vm, value)?;
    location.update(vm, |_| Some(bits)).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
fn modify(vm: &Vm, args: &Arguments<'_>, combine: fn(u64, u64) -> u64) -> JsResult<Value> {
    let location = Location::of_integer(vm, args)?;
    let operand = location.encode(vm, args.get(2))?;
    location.update_value(vm, |old| Some(combine(old, operand)))
}

/// <https://tc39.es/ecma262/#sec-atomics.compareexchange>
fn compare_exchange(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let location = Location::of_integer(vm, args)?;
    let (expected, replacement) = (location.encode(vm, args.get(2))?, location.encode(vm, args.get(3))?);
    location.update_value(vm, |old| (old == expected).then_some(replacement))
}

/// <https://tc39.es/ecma262/#sec-atomics.islockfree>
fn is_lock_free(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.pause>
fn pause(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if !args.get(0).is_undefined() && !args.get(0).as_number().is_some_and(|count| count.fract() == 0.0) {
        return Err(vm.type_error("Atomics.pause argument must be undefined or an integer"));
    }
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}
