//! The local time zone, which is loaded when a script first needs it.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tackjs_runtime::{Vm, VmSlot, trace_fields};

use super::calendar::{DAYS_PER_CYCLE, MAX_TIME, MS_PER_DAY, MS_PER_MINUTE, clip};

/// The English names of common zones, by abbreviation and offset in minutes.
const NAMES: &[(&str, i64, &str)] = &[
    ("UTC", 0, "Coordinated Universal Time"),
    ("GMT", 0, "Greenwich Mean Time"),
    ("BST", 60, "British Summer Time"),
    ("IST", 60, "Irish Standard Time"),
    ("WET", 0, "Western European Standard Time"),
    ("WEST", 60, "Western European Summer Time"),
    ("CET", 60, "Central European Standard Time"),
    ("CEST", 120, "Central European Summer Time"),
    ("EET", 120, "Eastern European Standard Time"),
    ("EEST", 180, "Eastern European Summer Time"),
    ("MSK", 180, "Moscow Standard Time"),
    ("WAT", 60, "West Africa Standard Time"),
    ("CAT", 120, "Central Africa Time"),
    ("SAST", 120, "South Africa Standard Time"),
    ("EAT", 180, "East Africa Time"),
    ("IST", 120, "Israel Standard Time"),
    ("IDT", 180, "Israel Daylight Time"),
    ("PKT", 300, "Pakistan Standard Time"),
    ("IST", 330, "India Standard Time"),
    ("WIB", 420, "Western Indonesia Time"),
    ("CST", 480, "China Standard Time"),
    ("HKT", 480, "Hong Kong Standard Time"),
    ("JST", 540, "Japan Standard Time"),
    ("KST", 540, "Korean Standard Time"),
    ("AWST", 480, "Australian Western Standard Time"),
    ("ACST", 570, "Australian Central Standard Time"),
    ("ACDT", 630, "Australian Central Daylight Time"),
    ("AEST", 600, "Australian Eastern Standard Time"),
    ("AEDT", 660, "Australian Eastern Daylight Time"),
    ("NZST", 720, "New Zealand Standard Time"),
    ("NZDT", 780, "New Zealand Daylight Time"),
    ("NST", -210, "Newfoundland Standard Time"),
    ("NDT", -150, "Newfoundland Daylight Time"),
    ("AST", -240, "Atlantic Standard Time"),
    ("ADT", -180, "Atlantic Daylight Time"),
    ("EST", -300, "Eastern Standard Time"),
    ("EDT", -240, "Eastern Daylight Time"),
    ("CST", -360, "Central Standard Time"),
    ("CDT", -300, "Central Daylight Time"),
    ("MST", -420, "Mountain Standard Time"),
    ("MDT", -360, "Mountain Daylight Time"),
    ("PST", -480, "Pacific Standard Time"),
    ("PDT", -420, "Pacific Daylight Time"),
    ("AKST", -540, "Alaska Standard Time"),
    ("AKDT", -480, "Alaska Daylight Time"),
    ("HST", -600, "Hawaii-Aleutian Standard Time"),
];

pub(super) struct LocalZone(TimeZone);
trace_fields!(LocalZone {});
impl VmSlot for LocalZone {}

impl Default for LocalZone {
    fn default() -> LocalZone {
        LocalZone(TimeZone::try_system().unwrap_or(TimeZone::UTC))
    }
}

/// An instant that the zone database covers, and at which the same rules apply as at `time`.
fn covered_instant(time: i64) -> Timestamp {
    const CYCLE: i64 = DAYS_PER_CYCLE * MS_PER_DAY;
    const FAR_FUTURE: i64 = 10 * CYCLE;
    let time = if time > FAR_FUTURE { FAR_FUTURE + time % CYCLE } else { time };
    Timestamp::from_second(time.div_euclid(1000)).unwrap_or(Timestamp::MIN)
}

impl LocalZone {
    pub(super) fn of(vm: &Vm) -> &LocalZone {
        vm.slot()
    }

    /// How many milliseconds local time is ahead of UTC at this instant.
    pub(super) fn offset_at(&self, time: i64) -> i64 {
        i64::from(self.0.to_offset(covered_instant(time)).seconds()) * 1000
    }

    /// The instant of a local time. One that is skipped or repeated takes the offset from before the change.
    pub(super) fn instant_of(&self, local: f64) -> Option<i64> {
        let local = (local.abs() <= (MAX_TIME + MS_PER_DAY) as f64).then_some(local as i64)?;
        let before = self.offset_at(local - MS_PER_DAY);
        let after = self.offset_at(local - before);
        let has_changed = after != before && self.offset_at(local - after) == after;
        clip((local - if has_changed { after } else { before }) as f64)
    }

    /// The zone's English name at this instant, if it is a common one.
    pub(super) fn name_at(&self, time: i64) -> Option<&'static str> {
        let info = self.0.to_offset_info(covered_instant(time));
        let wanted = (info.abbreviation(), self.offset_at(time) / MS_PER_MINUTE);
        NAMES.iter().find(|&&(abbreviation, offset, _)| (abbreviation, offset) == wanted).map(|&(.., name)| name)
    }
}
