//! `Date`: <https://tc39.es/ecma262/#sec-date-objects>

mod calendar;
mod format;
mod parse;
mod prototype;
mod zone;

use std::cell::Cell;
use std::time::{SystemTime, UNIX_EPOCH};

use tackjs_runtime::ops::Hint;
use tackjs_runtime::{
    Arguments, Blueprint, Instance, Intrinsic, JsResult, Member, Value, Vm, object_class, trace_fields,
};

use self::calendar::{Fields, YEAR, clip, full_year, join};
use self::zone::LocalZone;

pub(crate) const GLOBALS: &[Member] = &[Member::intrinsic("Date", Intrinsic::Date)];
pub(crate) const HELPERS: &[Member] = &[];

pub(crate) fn blueprint(id: Intrinsic) -> Option<&'static Blueprint> {
    match id {
        Intrinsic::Date => Some(&CONSTRUCTOR),
        Intrinsic::DatePrototype => Some(&prototype::PROTOTYPE),
        _ => None,
    }
}

static CONSTRUCTOR: Blueprint = Blueprint::constructor(
    "Date",
    7,
    construct,
    Some(Intrinsic::DatePrototype),
    &[
        Member::method("now", 0, |_, _| Ok(now().into())),
        Member::method("parse", 1, parse),
        Member::method("UTC", 7, |vm, args| Ok(time_value(clip(time_from_fields(vm, args)?)))),
    ],
);

/// The internal slots of a date.
pub(crate) struct DateData {
    /// None in an invalid date.
    time: Cell<Option<i64>>,
    /// The local zone's offset at that time, once it has been needed.
    offset: Cell<Option<i32>>,
}
trace_fields!(DateData {});
object_class!(DateData, "Date");

impl DateData {
    fn set(&self, time: Option<i64>) -> Value {
        self.time.set(time);
        self.offset.set(None);
        time_value(time)
    }

    fn local_time(&self, vm: &Vm) -> Option<i64> {
        let time = self.time.get()?;
        let offset = self.offset.get().unwrap_or_else(|| LocalZone::of(vm).offset_at(time) as i32);
        self.offset.set(Some(offset));
        Some(time + i64::from(offset))
    }
}

fn time_value(time: Option<i64>) -> Value {
    time.map_or(Value::NAN, Value::from)
}

fn now() -> i64 {
    match SystemTime::now().duration_since(UNIX_EPOCH) {
        Ok(elapsed) => elapsed.as_millis() as i64,
        Err(early) => -(early.duration().as_millis() as i64),
    }
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    if args.new_target.is_none() {
        return Ok(vm.string(&format::date_and_clock(vm, now())).into());
    }
    let time = match *args.values {
        [] => Some(now()),
        [value] => time_from_value(vm, value)?,
        _ => LocalZone::of(vm).instant_of(time_from_fields(vm, args)?),
    };
    let prototype = vm.prototype_for(args.new_target, Intrinsic::DatePrototype)?;
    Ok(Instance::new(vm, Some(prototype), DateData { time: Cell::new(time), offset: Cell::new(None) }).into())
}

fn time_from_value(vm: &Vm, value: Value) -> JsResult<Option<i64>> {
    if let Some(date) = value.instance::<DateData>(vm) {
        return Ok(date.time.get());
    }
    let primitive = value.to_primitive(vm, Hint::Default)?;
    match primitive.as_string() {
        Some(text) => Ok(parse::parse(vm, text.view(vm))),
        None => primitive.to_number(vm).map(clip),
    }
}

/// Joins the arguments of the constructor, or of <https://tc39.es/ecma262/#sec-date.utc>.
fn time_from_fields(vm: &Vm, args: &Arguments<'_>) -> JsResult<f64> {
    let mut fields: Fields<f64> = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, value) in fields.iter_mut().zip(args.values) {
        *field = value.to_number(vm)?;
    }
    fields[YEAR] = full_year(fields[YEAR]);
    Ok(join(fields))
}

/// <https://tc39.es/ecma262/#sec-date.parse>
fn parse(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    Ok(time_value(parse::parse(vm, args.get(0).to_string(vm)?.view(vm))))
}
