//! Arithmetic on time values: milliseconds since 1970 in the proleptic Gregorian calendar.

pub(super) const MS_PER_MINUTE: i64 = 60_000;
pub(super) const MS_PER_HOUR: i64 = 60 * MS_PER_MINUTE;
pub(super) const MS_PER_DAY: i64 = 24 * MS_PER_HOUR;
/// After 400 years, dates and weekdays repeat.
pub(super) const DAYS_PER_CYCLE: i64 = 146_097;
/// The distance from 1970 of the earliest and the latest date.
pub(super) const MAX_TIME: i64 = 100_000_000 * MS_PER_DAY;
/// The days from 1 March of the year 0 to 1970. A year that starts in March has its leap day last.
const EPOCH_DAY: i64 = 719_468;

/// A field of a date, numbered in the order of the constructor's arguments.
pub(super) type FieldIndex = usize;
pub(super) const YEAR: FieldIndex = 0;
/// January is zero.
pub(super) const MONTH: FieldIndex = 1;
pub(super) const DAY: FieldIndex = 2;
pub(super) const HOUR: FieldIndex = 3;
pub(super) const MINUTE: FieldIndex = 4;
pub(super) const SECOND: FieldIndex = 5;
pub(super) const MILLISECOND: FieldIndex = 6;
pub(super) type Fields<T> = [T; 7];

pub(super) const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// Sunday is zero.
pub(super) fn weekday(time: i64) -> i64 {
    (time.div_euclid(MS_PER_DAY) + 4).rem_euclid(7)
}

#[inline(always)]
pub(super) fn split(time: i64) -> Fields<i64> {
    let (days, clock) = (time.div_euclid(MS_PER_DAY) + EPOCH_DAY, time.rem_euclid(MS_PER_DAY));
    // Counting quarter days makes the lengths of an average century and an average year whole numbers.
    let quarters = 4 * days + 3;
    let (century, in_century) = (quarters.div_euclid(DAYS_PER_CYCLE), quarters.rem_euclid(DAYS_PER_CYCLE) | 3);
    let (year, day_of_year) = (100 * century + in_century / 1461, in_century % 1461 / 4);
    let months_since_march = (5 * day_of_year + 2) / 153;
    [
        year + i64::from(months_since_march >= 10),
        (months_since_march + 2) % 12,
        day_of_year - days_since_march(months_since_march) + 1,
        clock / MS_PER_HOUR,
        clock / MS_PER_MINUTE % 60,
        clock / 1000 % 60,
        clock % 1000,
    ]
}

fn days_since_march(months: i64) -> i64 {
    (153 * months + 2) / 5
}

/// MakeDay, MakeTime and MakeDate. Fields may overflow into each other; the result may be out of range or NaN.
pub(super) fn join(fields: Fields<f64>) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    let months = year * 12.0 + month - 2.0;
    if months.is_nan() || months.abs() > 1e14 {
        return f64::NAN;
    }
    let (year, month) = ((months as i64).div_euclid(12), (months as i64).rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let first_day = year * 365 + leap_days + days_since_march(month) - EPOCH_DAY;
    let clock = hour * MS_PER_HOUR as f64 + minute * MS_PER_MINUTE as f64 + second * 1000.0 + millisecond;
    (first_day as f64 + day - 1.0) * MS_PER_DAY as f64 + clock
}

/// TimeClip. None is the invalid date.
pub(super) fn clip(time: f64) -> Option<i64> {
    (time.abs() <= MAX_TIME as f64).then_some(time as i64)
}

/// MakeFullYear.
pub(super) fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}
