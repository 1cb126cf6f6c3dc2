//! `Date.prototype`: <https://tc39.es/ecma262/#sec-properties-of-the-date-prototype-object>

use tackjs_runtime::ops::Hint;
use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, Member, NativeFunction, PropertyFlags, RealmSlot, Value, Vm,
};

use super::calendar::{
    DAY, FieldIndex, HOUR, MILLISECOND, MINUTE, MONTH, MS_PER_MINUTE, SECOND, YEAR, clip, full_year, join, split,
    weekday,
};
use super::zone::LocalZone;
use super::{DateData, format, time_value};

/// Whether a method works in local time, and not in UTC.
type IsLocal = bool;
const LOCAL: IsLocal = true;
const UTC: IsLocal = false;

pub(super) static PROTOTYPE: Blueprint = Blueprint::object(&[
    Member::intrinsic("constructor", Intrinsic::Date),
    Member::method("toString", 0, |vm, args| print(vm, args, format::date_and_clock)),
    Member::method("toDateString", 0, |vm, args| print(vm, args, format::date)),
    Member::method("toTimeString", 0, |vm, args| print(vm, args, format::clock)),
    Member::method("toISOString", 0, to_iso_string),
    Member::computed("toUTCString", to_utc_string),
    Member::computed("toGMTString", to_utc_string),
    Member::method("getDate", 0, get::<DAY, LOCAL>),
    Member::method("setDate", 1, set::<DAY, LOCAL>),
    Member::method("getDay", 0, |vm, args| read(vm, args, LOCAL, weekday)),
    Member::method("getFullYear", 0, get::<YEAR, LOCAL>),
    Member::method("setFullYear", 3, set::<YEAR, LOCAL>),
    Member::method("getHours", 0, get::<HOUR, LOCAL>),
    Member::method("setHours", 4, set::<HOUR, LOCAL>),
    Member::method("getMilliseconds", 0, get::<MILLISECOND, LOCAL>),
    Member::method("setMilliseconds", 1, set::<MILLISECOND, LOCAL>),
    Member::method("getMinutes", 0, get::<MINUTE, LOCAL>),
    Member::method("setMinutes", 3, set::<MINUTE, LOCAL>),
    Member::method("getMonth", 0, get::<MONTH, LOCAL>),
    Member::method("setMonth", 2, set::<MONTH, LOCAL>),
    Member::method("getSeconds", 0, get::<SECOND, LOCAL>),
    Member::method("setSeconds", 2, set::<SECOND, LOCAL>),
    Member::method("getTime", 0, get_time),
    Member::method("setTime", 1, set_time),
    Member::method("getTimezoneOffset", 0, get_timezone_offset),
    Member::method("getUTCDate", 0, get::<DAY, UTC>),
    Member::method("setUTCDate", 1, set::<DAY, UTC>),
    Member::method("getUTCDay", 0, |vm, args| read(vm, args, UTC, weekday)),
    Member::method("getUTCFullYear", 0, get::<YEAR, UTC>),
    Member::method("setUTCFullYear", 3, set::<YEAR, UTC>),
    Member::method("getUTCHours", 0, get::<HOUR, UTC>),
    Member::method("setUTCHours", 4, set::<HOUR, UTC>),
    Member::method("getUTCMilliseconds", 0, get::<MILLISECOND, UTC>),
    Member::method("setUTCMilliseconds", 1, set::<MILLISECOND, UTC>),
    Member::method("getUTCMinutes", 0, get::<MINUTE, UTC>),
    Member::method("setUTCMinutes", 3, set::<MINUTE, UTC>),
    Member::method("getUTCMonth", 0, get::<MONTH, UTC>),
    Member::method("setUTCMonth", 2, set::<MONTH, UTC>),
    Member::method("getUTCSeconds", 0, get::<SECOND, UTC>),
    Member::method("setUTCSeconds", 2, set::<SECOND, UTC>),
    Member::method("valueOf", 0, get_time),
    Member::method("getYear", 0, |vm, args| read(vm, args, LOCAL, |time| split(time)[YEAR] - 1900)),
    Member::method("setYear", 1, set_year),
    Member::method("toJSON", 1, to_json),
    Member::method("toLocaleString", 0, |vm, args| print(vm, args, format::locale_date_and_clock)),
    Member::method("toLocaleDateString", 0, |vm, args| print(vm, args, format::locale_date)),
    Member::method("toLocaleTimeString", 0, |vm, args| print(vm, args, format::locale_clock)),
    Member::method("Symbol.toPrimitive", 1, to_primitive).with_flags(PropertyFlags::CONFIGURABLE),
]);

#[inline]
fn this_date(vm: &Vm, args: &Arguments<'_>) -> JsResult<Instance<DateData>> {
    args.this.instance(vm).ok_or_else(|| vm.type_error("this is not a Date object."))
}

#[inline]
fn time_in(vm: &Vm, date: &DateData, is_local: IsLocal) -> Option<i64> {
    if is_local { date.local_time(vm) } else { date.time.get() }
}

#[inline(always)]
fn read(vm: &Vm, args: &Arguments<'_>, is_local: IsLocal, part: impl Fn(i64) -> i64) -> JsResult<Value> {
    let date = this_date(vm, args)?;
    Ok(time_value(time_in(vm, &date, is_local).map(part)))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.getdate> and its kin.
fn get<const FIELD: FieldIndex, const IS_LOCAL: IsLocal>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    read(vm, args, IS_LOCAL, |time| split(time)[FIELD])
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettime>
fn get_time(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    read(vm, args, UTC, |time| time)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset>
fn get_timezone_offset(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let date = this_date(vm, args)?;
    let times = date.time.get().zip(date.local_time(vm));
    Ok(times.map_or(f64::NAN, |(utc, local)| (utc - local) as f64 / MS_PER_MINUTE as f64).into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setdate> and its kin.
fn set<const FIRST: FieldIndex, const IS_LOCAL: IsLocal>(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let last = if FIRST <= DAY { DAY } else { MILLISECOND };
    let count = args.values.len().clamp(1, last - FIRST + 1);
    replace_fields(vm, args, IS_LOCAL, FIRST, count, |number| number)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    replace_fields(vm, args, LOCAL, YEAR, 1, full_year)
}

/// Replaces `count` fields with the arguments. Only a new year makes an invalid date valid.
fn replace_fields(
    vm: &Vm,
    args: &Arguments<'_>,
    is_local: IsLocal,
    first: FieldIndex,
    count: usize,
    adjust: fn(f64) -> f64,
) -> JsResult<Value> {
    let date = this_date(vm, args)?;
    let old_time = time_in(vm, &date, is_local);
    let mut fields = split(old_time.unwrap_or(0)).map(|field| field as f64);
    for index in 0..count {
        fields[first + index] = adjust(args.get(index).to_number(vm)?);
    }
    if old_time.is_none() && first != YEAR {
        return Ok(Value::NAN);
    }
    Ok(date.set(if is_local { LocalZone::of(vm).instant_of(join(fields)) } else { clip(join(fields)) }))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.settime>
fn set_time(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(this_date(vm, args)?.set(clip(args.get(0).to_number(vm)?)))
}

fn print(vm: &Vm, args: &Arguments<'_>, format: fn(&Vm, i64) -> String) -> JsResult<Value> {
    let text = this_date(vm, args)?.time.get().map(|time| format(vm, time));
    Ok(vm.string(text.as_deref().unwrap_or("Invalid Date")).into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toutcstring>, which is also `toGMTString`.
fn to_utc_string(vm: &Vm) -> Value {
    static FUNCTION: RealmSlot = RealmSlot::new();
    FUNCTION.get_or_init(vm, || {
        NativeFunction::create(vm, "toUTCString", 0, |vm, args| print(vm, args, format::utc), Value::UNDEFINED).into()
    })
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let time = this_date(vm, args)?.time.get().ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.string(&format::iso(time)).into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tojson>
fn to_json(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = args.this.to_object(vm)?;
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    Value::from(object).invoke(vm, vm.key("toISOString"), &[])
}

/// <https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let object = args.this.as_object();
    let object = object.ok_or_else(|| vm.incompatible_receiver("Date.prototype[Symbol.toPrimitive]", args.this))?;
    let hint = match args.get(0).as_string().map(|hint| hint.view(vm)) {
        Some(hint) if hint == "number" => Hint::Number,
        Some(hint) if hint == "string" || hint == "default" => Hint::String,
        _ => return Err(vm.type_error(format!("Invalid hint: {}", vm.describe(args.get(0))))),
    };
    object.ordinary_to_primitive(vm, hint)
}
