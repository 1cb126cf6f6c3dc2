//! Builds a string piece by piece.

use super::{JsString, StrView};
use crate::{JsResult, Vm};

/// Code units, kept as Latin-1 until one does not fit. Past the longest string it stops growing, and `finish` throws.
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Holds everything once it is not empty.
    wide: Vec<u16>,
}

impl StringBuilder {
    pub fn new() -> StringBuilder {
        StringBuilder::default()
    }

    pub fn with_capacity(capacity: usize) -> StringBuilder {
        StringBuilder { narrow: Vec::with_capacity(capacity.min(JsString::MAX_LEN)), wide: Vec::new() }
    }

    #[inline]
    pub fn view(&self) -> StrView<'_> {
        if self.wide.is_empty() { StrView::Latin1(&self.narrow) } else { StrView::Utf16(&self.wide) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `finish` will throw. A loop whose length a script chose should stop then.
    #[inline]
    pub fn is_too_long(&self) -> bool {
        self.len() > JsString::MAX_LEN
    }

    #[inline]
    pub fn push_view(&mut self, view: StrView<'_>) {
        if self.is_too_long() {
            return;
        }
        match view {
            StrView::Latin1(bytes) if self.wide.is_empty() => self.narrow.extend_from_slice(bytes),
            StrView::Latin1(bytes) => self.wide.extend(bytes.iter().map(|&byte| u16::from(byte))),
            StrView::Utf16(units) if self.wide.is_empty() && view.fits_latin1() => {
                self.narrow.extend(units.iter().map(|&unit| unit as u8));
            }
            StrView::Utf16(units) => {
                self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
                self.wide.extend_from_slice(units);
            }
        }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) if self.wide.is_empty() && !self.is_too_long() => self.narrow.push(byte),
            _ => self.push_view(StrView::Utf16(&[unit])),
        }
    }

    /// Appends a code point, which may be a lone surrogate.
    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) {
        match code_point.checked_sub(0x10000) {
            None => self.push_unit(code_point as u16),
            Some(rest) => {
                self.push_view(StrView::Utf16(&[0xd800 | (rest >> 10) as u16, 0xdc00 | (rest & 0x3ff) as u16]))
            }
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        StrView::with_str(text, |view| self.push_view(view));
    }

    #[inline]
    pub fn push_string(&mut self, vm: &Vm, string: JsString) {
        self.push_view(string.view(vm));
    }

    pub fn truncate(&mut self, len: usize) {
        self.narrow.truncate(len);
        self.wide.truncate(len);
    }

    pub fn finish(&self, vm: &Vm) -> JsResult<JsString> {
        vm.check_string_length(self.len())?;
        Ok(JsString::from_view(vm, self.view()))
    }
}

impl std::fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
