//! `escape` and `unescape`, and the parts of percent-encoding that the URI functions share with them.

use tackjs_runtime::{Arguments, JsResult, StrView, StringBuilder, Value, Vm};

/// A set of ASCII characters.
#[derive(Clone, Copy)]
pub(super) struct AsciiSet(u128);

impl AsciiSet {
    pub(super) const EMPTY: AsciiSet = AsciiSet(0);
    pub(super) const WORD: AsciiSet =
        AsciiSet::EMPTY.with(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");

    pub(super) const fn with(self, characters: &[u8]) -> AsciiSet {
        match characters {
            [] => self,
            [first, rest @ ..] => AsciiSet(self.0 | 1 << *first).with(rest),
        }
    }

    #[inline]
    pub(super) fn contains(self, unit: u16) -> bool {
        unit < 128 && self.0 >> unit & 1 != 0
    }
}

/// The number that `count` hexadecimal digits at `start` spell.
#[inline]
pub(super) fn read_hex(text: StrView<'_>, start: usize, count: usize) -> Option<u16> {
    (start..start + count).try_fold(0, |number, index| {
        let digit = char::from_u32(text.get(index)?.into())?.to_digit(16)?;
        Some(number << 4 | digit as u16)
    })
}

/// Appends `prefix`, then two hexadecimal digits for the byte.
#[inline]
pub(super) fn push_hex(output: &mut StringBuilder, prefix: &[u8], byte: u8) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let digits = [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]];
    prefix.iter().chain(&digits).for_each(|&character| output.push_unit(character.into()));
}

/// Converts a value to a string and copies the units that it `keeps`. At any other, `replace` appends a replacement
/// and gives the number of units that this stands for.
#[inline]
pub(super) fn rewrite(
    vm: &Vm,
    value: Value,
    keeps: impl Fn(u16) -> bool,
    replace: impl Fn(StrView<'_>, usize, &mut StringBuilder) -> JsResult<usize>,
) -> JsResult<Value> {
    let string = value.to_string(vm)?;
    let text = string.view(vm);
    let next_stop = |start: usize| (start..text.len()).find(|&index| !keeps(text.at(index)));
    let mut stop = next_stop(0);
    if stop.is_none() {
        return Ok(string.into());
    }
    let (mut output, mut start) = (StringBuilder::with_capacity(text.len() + 16), 0);
    while let Some(index) = stop {
        vm.poll()?;
        output.push_view(text.slice(start..index));
        start = index + replace(text, index, &mut output)?;
        stop = next_stop(start);
    }
    output.push_view(text.slice(start..text.len()));
    output.finish(vm).map(Value::from)
}

pub(super) fn is_not_percent(unit: u16) -> bool {
    unit != u16::from(b'%')
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub(super) fn escape(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    const UNESCAPED: AsciiSet = AsciiSet::WORD.with(b"@*+-./");
    let keeps = |unit| UNESCAPED.contains(unit);
    rewrite(vm, args.get(0), keeps, |text, index, output| {
        match text.at(index).to_be_bytes() {
            [0, low] => push_hex(output, b"%", low),
            [high, low] => {
                push_hex(output, b"%u", high);
                push_hex(output, b"", low);
            }
        }
        Ok(1)
    })
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub(super) fn unescape(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    rewrite(vm, args.get(0), is_not_percent, |text, index, output| {
        let (start, digits) = if text.get(index + 1) == Some(b'u'.into()) { (2, 4) } else { (1, 2) };
        let decoded = read_hex(text, index + start, digits);
        output.push_unit(decoded.unwrap_or(b'%'.into()));
        Ok(decoded.map_or(1, |_| start + digits))
    })
}
