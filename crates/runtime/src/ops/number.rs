//! Conversions of numbers that run no script code.

use num_traits::ToPrimitive;

use crate::{JsString, StrView, Value, Vm};

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// ToInt32.
#[inline]
pub fn double_to_int32(number: f64) -> i32 {
    if number.abs() < 9.2e18 {
        return number as i64 as i32;
    }
    // The low bits of the mantissa, shifted to their place; NaN and the infinities shift them all out.
    let bits = number.to_bits();
    let low = (bits as u32).checked_shl(((bits >> 52) & 0x7ff) as u32 - 1075).unwrap_or(0) as i32;
    if number < 0.0 { low.wrapping_neg() } else { low }
}

/// The radix that `0x`, `0o` or `0b` gives, or 10, and the rest of the text.
pub(crate) fn split_radix_prefix(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'o' | b'O', rest @ ..] => (8, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        _ => (10, text),
    }
}

/// StringToNumber.
pub fn string_to_number(text: StrView<'_>) -> f64 {
    match text.trim_start().trim_end() {
        StrView::Latin1(bytes) => parse_number(bytes),
        wide => parse_number(wide.to_string().as_bytes()),
    }
}

fn parse_number(text: &[u8]) -> f64 {
    match split_radix_prefix(text) {
        (10, b"") => 0.0,
        (10, b"Infinity" | b"+Infinity") => f64::INFINITY,
        (10, b"-Infinity") => f64::NEG_INFINITY,
        // The library also takes "inf" and "nan".
        (10, [.., b'0'..=b'9' | b'.']) => fast_float2::parse(text).unwrap_or(f64::NAN),
        (radix @ (2 | 8 | 16), digits) if digits.iter().all(|&digit| char::from(digit).is_digit(radix)) => {
            num_bigint::BigUint::parse_bytes(digits, radix).and_then(|number| number.to_f64()).unwrap_or(f64::NAN)
        }
        _ => f64::NAN,
    }
}

impl Vm {
    /// Number::toString in base ten, for a value that is a number.
    pub fn number_to_string(&self, number: Value) -> JsString {
        self.string_caches.number(number, || match number.as_int32() {
            Some(int) => {
                let mut digits = [b'-'; 11];
                let (mut start, mut rest) = (digits.len(), int.unsigned_abs());
                while start == digits.len() || rest != 0 {
                    start -= 1;
                    digits[start] = b'0' + (rest % 10) as u8;
                    rest /= 10;
                }
                JsString::from_latin1(self, &digits[start - usize::from(int < 0)..])
            }
            None => self.string(ryu_js::Buffer::new().format(number.as_number().unwrap_or(f64::NAN))),
        })
    }
}
