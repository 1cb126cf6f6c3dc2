//! The ways to print a valid date. The locale is always en-US.

use tackjs_runtime::Vm;

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, split, weekday};
use super::zone::LocalZone;

const WEEKDAY_NAMES: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

fn to_local(vm: &Vm, time: i64) -> i64 {
    time + LocalZone::of(vm).offset_at(time)
}

fn padded_year(year: i64) -> String {
    if year < 0 { format!("{year:05}") } else { format!("{year:04}") }
}

/// `2024-03-09T14:05:00.000Z`
pub(super) fn iso(time: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let mut text = String::with_capacity(27);
    let is_extended = !(0..=9999).contains(&year);
    if is_extended {
        text.push(if year < 0 { '-' } else { '+' });
    }
    // Serializing dates is common enough to avoid the formatting machinery.
    let mut push = |number: i64, width: u32, separator: char| {
        text.extend((0..width).rev().map(|place| char::from(b'0' + (number as u32 / 10u32.pow(place) % 10) as u8)));
        text.push(separator);
    };
    push(year.abs(), if is_extended { 6 } else { 4 }, '-');
    push(month + 1, 2, '-');
    push(day, 2, 'T');
    push(hour, 2, ':');
    push(minute, 2, ':');
    push(second, 2, '.');
    push(millisecond, 3, 'Z');
    text
}

/// `Sat, 09 Mar 2024 14:05:00 GMT`
pub(super) fn utc(_: &Vm, time: i64) -> String {
    let [year, month, day, hour, minute, second, _] = split(time);
    let (weekday, month) = (WEEKDAY_NAMES[weekday(time) as usize], MONTH_NAMES[month as usize]);
    format!("{weekday}, {day:02} {month} {} {hour:02}:{minute:02}:{second:02} GMT", padded_year(year))
}

/// `Sat Mar 09 2024`
pub(super) fn date(vm: &Vm, time: i64) -> String {
    let local = to_local(vm, time);
    let [year, month, day, ..] = split(local);
    let (weekday, month) = (WEEKDAY_NAMES[weekday(local) as usize], MONTH_NAMES[month as usize]);
    format!("{weekday} {month} {day:02} {}", padded_year(year))
}

/// `15:05:00 GMT+0100 (Central European Standard Time)`
pub(super) fn clock(vm: &Vm, time: i64) -> String {
    let local = to_local(vm, time);
    let [.., hour, minute, second, _] = split(local);
    let (sign, offset) = (if local < time { '-' } else { '+' }, (local - time).abs() / MS_PER_MINUTE);
    let (hours, minutes) = (offset / 60, offset % 60);
    let name =
        LocalZone::of(vm).name_at(time).map_or_else(|| format!("GMT{sign}{hours:02}:{minutes:02}"), String::from);
    format!("{hour:02}:{minute:02}:{second:02} GMT{sign}{hours:02}{minutes:02} ({name})")
}

pub(super) fn date_and_clock(vm: &Vm, time: i64) -> String {
    format!("{} {}", date(vm, time), clock(vm, time))
}

/// `3/9/2024`
pub(super) fn locale_date(vm: &Vm, time: i64) -> String {
    let [year, month, day, ..] = split(to_local(vm, time));
    format!("{}/{day}/{}", month + 1, if year > 0 { year } else { 1 - year })
}

/// `3:05:00 PM`
pub(super) fn locale_clock(vm: &Vm, time: i64) -> String {
    let [.., hour, minute, second, _] = split(to_local(vm, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

pub(super) fn locale_date_and_clock(vm: &Vm, time: i64) -> String {
    format!("{}, {}", locale_date(vm, time), locale_clock(vm, time))
}
