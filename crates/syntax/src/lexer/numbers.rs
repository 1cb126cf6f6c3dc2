//! The extent and the value of numeric literals.

use std::borrow::Cow;

use super::{INVALID_TOKEN, TokenKind};

/// The radix of a literal with a `0x`, `0o` or `0b` prefix.
fn prefixed_radix(literal: &[u8]) -> Option<u32> {
    match literal {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

/// Whether a literal has the leading zero that strict code forbids.
#[inline]
pub(crate) fn has_leading_zero(literal: &[u8]) -> bool {
    matches!(literal, [b'0', b'0'..=b'9', ..])
}

pub(crate) fn is_legacy_octal(literal: &[u8]) -> bool {
    has_leading_zero(literal) && literal.iter().all(|byte| matches!(byte, b'0'..=b'7'))
}

/// The end of the possibly empty run of digits and separators at `start`.
#[inline]
fn digits_end(bytes: &[u8], start: usize, radix: u32) -> Result<usize, &'static str> {
    let is_digit = |index: usize| bytes.get(index).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let mut end = start;
    while is_digit(end) {
        end += 1;
        if bytes.get(end) == Some(&b'_') {
            end += 1;
            if bytes.get(end) == Some(&b'_') {
                return Err("Only one underscore is allowed as numeric separator");
            } else if !is_digit(end) {
                return Err("Numeric separators are not allowed at the end of numeric literals");
            }
        }
    }
    Ok(end)
}

fn required_digits_end(bytes: &[u8], start: usize, radix: u32) -> Result<usize, &'static str> {
    let end = digits_end(bytes, start, radix)?;
    if end == start { Err(INVALID_TOKEN) } else { Ok(end) }
}

/// The kind and length of the literal that starts `bytes`.
pub(super) fn scan(bytes: &[u8]) -> Result<(TokenKind, usize), &'static str> {
    let radix = prefixed_radix(bytes);
    let mut end = match radix {
        Some(radix) => required_digits_end(bytes, 2, radix)?,
        None => digits_end(bytes, 0, 10)?,
    };
    let integer = &bytes[..end];
    if integer.starts_with(b"0") && radix.is_none() && integer.contains(&b'_') {
        return Err("Numeric separator can not be used after leading 0");
    }
    if bytes.get(end) == Some(&b'n') && !has_leading_zero(integer) {
        return Ok((TokenKind::BigInt, end + 1));
    }
    if radix.is_none() && !is_legacy_octal(integer) {
        if bytes.get(end) == Some(&b'.') {
            end = digits_end(bytes, end + 1, 10)?;
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            let sign = usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
            end = required_digits_end(bytes, end + 1 + sign, 10)?;
        }
    }
    Ok((TokenKind::Number, end))
}

/// A literal without its prefix, separators and `n`, and its radix.
pub(crate) fn digits(literal: &[u8]) -> (Cow<'_, [u8]>, u32) {
    let literal = literal.strip_suffix(b"n").unwrap_or(literal);
    let (digits, radix) = match prefixed_radix(literal) {
        Some(radix) => (&literal[2..], radix),
        None => (literal, if is_legacy_octal(literal) { 8 } else { 10 }),
    };
    if digits.contains(&b'_') {
        (digits.iter().copied().filter(|&byte| byte != b'_').collect(), radix)
    } else {
        (Cow::Borrowed(digits), radix)
    }
}

/// The value of a literal that [`scan`] accepted as a number.
pub(crate) fn value(literal: &[u8]) -> f64 {
    let (digits, radix) = digits(literal);
    if radix == 10 {
        return fast_float2::parse(&digits).unwrap_or(f64::NAN);
    }
    // Digits that do not fit only set the lowest bit, so that the one rounding at the end breaks ties correctly.
    let (mut mantissa, mut scale) = (0u64, 1.0);
    for digit in digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix)) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa * u64::from(radix) + u64::from(digit);
        } else {
            mantissa |= u64::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    mantissa as f64 * scale
}
