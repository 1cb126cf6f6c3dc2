//! Code points, sets of them, and the Unicode data that patterns can name.

pub(crate) mod char_set;
pub(crate) mod emoji;
pub(crate) mod property;
pub(crate) mod utf16;

pub(crate) const MAX_CODE_POINT: u32 = 0x10_FFFF;
