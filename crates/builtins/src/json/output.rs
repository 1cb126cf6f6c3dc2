//! The text that `JSON.stringify` is writing.

use tackjs_runtime::{JsResult, JsString, StrView, Vm};

use super::scan::{Unit, is_special};

/// The text is `wide` followed by `narrow`, so that writing punctuation never has to ask about the width.
pub(super) struct Output {
    wide: Vec<u16>,
    narrow: Vec<u8>,
}

impl Output {
    pub(super) fn new() -> Output {
        Output { wide: Vec::new(), narrow: Vec::with_capacity(256) }
    }

    /// Throws if the text is already longer than a string can be.
    #[inline]
    pub(super) fn check_length(&self, vm: &Vm) -> JsResult<()> {
        vm.check_string_length(self.wide.len() + self.narrow.len())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, byte: u8) {
        self.narrow.push(byte);
    }

    #[inline(always)]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.narrow.extend_from_slice(bytes);
    }

    pub(super) fn push_view(&mut self, view: StrView<'_>) {
        match view {
            StrView::Latin1(bytes) => self.push_bytes(bytes),
            StrView::Utf16(units) => self.widened().extend_from_slice(units),
        }
    }

    fn widened(&mut self) -> &mut Vec<u16> {
        self.wide.extend(self.narrow.drain(..).map(u16::from));
        &mut self.wide
    }

    pub(super) fn push_integer(&mut self, integer: i64) {
        if integer < 0 {
            self.push(b'-');
        }
        let mut rest = integer.unsigned_abs();
        let (start, count) = (self.narrow.len(), rest.checked_ilog10().unwrap_or(0) as usize + 1);
        // A copy of a fixed size needs no call.
        self.push_bytes(&[0; 20]);
        self.narrow.truncate(start + count);
        for digit in self.narrow[start..].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
    }

    /// <https://tc39.es/ecma262/#sec-quotejsonstring>
    #[inline]
    pub(super) fn push_quoted(&mut self, vm: &Vm, text: StrView<'_>) -> JsResult<()> {
        self.push(b'"');
        match text {
            StrView::Latin1(mut rest) => loop {
                let (plain, special) = rest.split_at(u8::plain_len(rest));
                self.push_bytes(plain);
                let [byte, after @ ..] = special else { break };
                self.push_escape(vm, (*byte).into())?;
                rest = after;
            },
            StrView::Utf16(units) => self.push_escaped_utf16(vm, units)?,
        }
        self.push(b'"');
        Ok(())
    }

    fn push_escaped_utf16(&mut self, vm: &Vm, mut rest: &[u16]) -> JsResult<()> {
        loop {
            let is_plain = |unit: &&u16| !is_special(unit.byte()) && !(0xd800..0xe000).contains(*unit);
            let (plain, special) = rest.split_at(rest.iter().take_while(is_plain).count());
            self.push_view(StrView::Utf16(plain));
            rest = match special {
                [] => return Ok(()),
                [0xd800..0xdc00, 0xdc00..0xe000, after @ ..] => {
                    self.push_view(StrView::Utf16(&special[..2]));
                    after
                }
                [unit, after @ ..] => {
                    self.push_escape(vm, *unit)?;
                    after
                }
            };
        }
    }

    fn push_escape(&mut self, vm: &Vm, unit: u16) -> JsResult<()> {
        self.push(b'\\');
        match unit.byte() {
            8 => self.push(b'b'),
            9 => self.push(b't'),
            10 => self.push(b'n'),
            12 => self.push(b'f'),
            13 => self.push(b'r'),
            byte @ (b'"' | b'\\') => self.push(byte),
            _ => {
                self.push(b'u');
                self.push_bytes(&[12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(unit >> shift & 15)]));
            }
        }
        self.check_length(vm)
    }

    pub(super) fn finish(mut self, vm: &Vm) -> JsResult<JsString> {
        self.check_length(vm)?;
        Ok(if self.wide.is_empty() {
            JsString::from_latin1(vm, &self.narrow)
        } else {
            JsString::from_utf16(vm, self.widened())
        })
    }
}
