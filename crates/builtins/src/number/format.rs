//! Prints numbers that are not negative. Rounding is exact, and a tie goes up.

use num_bigint::BigUint;
use num_traits::Float;
use tackjs_runtime::ops::MAX_SAFE_INTEGER;

/// The digits of the integer nearest to `number * 10^power`.
fn scaled_digits(number: f64, power: i32) -> String {
    let (mantissa, exponent, _) = number.integer_decode();
    let exponent = i32::from(exponent);
    // Each branch finds twice the product, rounded down. Adding one and halving then rounds the product.
    if (0..=22).contains(&power) && exponent < 0 {
        let product = u128::from(mantissa) * 10u128.pow(power as u32);
        return product.checked_shr(exponent.unsigned_abs() - 1).unwrap_or(0).div_ceil(2).to_string();
    }
    let power_of_ten = |power: i32| BigUint::from(10u8).pow(power.max(0) as u32);
    let numerator = (power_of_ten(power) * mantissa) << (exponent.max(0) + 1);
    let doubled = (numerator >> (-exponent).max(0)) / power_of_ten(-power);
    ((doubled + 1u8) >> 1u8).to_string()
}

/// The first `count` digits, and the power of ten that the first stands for.
fn significant_digits(number: f64, count: u8) -> (String, i32) {
    if number == 0.0 {
        return ("0".repeat(count.into()), 0);
    }
    // The estimate is never too high.
    let mut exponent = (libm::log10(number) - 1e-9).floor() as i32;
    loop {
        let digits = scaled_digits(number, i32::from(count) - 1 - exponent);
        if digits.len() <= count.into() {
            return (digits, exponent);
        }
        exponent += 1;
    }
}

/// The fewest digits that identify the number, and the power of ten that the first stands for.
fn shortest_digits(number: f64) -> (String, i32) {
    let mut buffer = ryu_js::Buffer::new();
    let text = buffer.format(number);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let Some(first) = digits.find(|digit| digit != '0') else { return (digits, 0) };
    (digits.trim_matches('0').into(), exponent.parse().unwrap_or(0) + whole.len() as i32 - 1 - first as i32)
}

/// Puts a point before the last `places` digits.
fn with_point(mut digits: String, places: usize) -> String {
    if digits.len() <= places {
        digits.insert_str(0, &"0".repeat(places + 1 - digits.len()));
    }
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    digits
}

fn with_exponent(digits: String, exponent: i32) -> String {
    let places = digits.len() - 1;
    format!("{}e{exponent:+}", with_point(digits, places))
}

pub(super) fn fixed(number: f64, places: u8) -> String {
    with_point(scaled_digits(number, places.into()), places.into())
}

pub(super) fn exponential(number: f64, places: Option<u8>) -> String {
    let (digits, exponent) =
        places.map_or_else(|| shortest_digits(number), |places| significant_digits(number, places + 1));
    with_exponent(digits, exponent)
}

pub(super) fn precision(number: f64, count: u8) -> String {
    let (digits, exponent) = significant_digits(number, count);
    if (-6..count.into()).contains(&exponent) {
        with_point(digits, (i32::from(count) - 1 - exponent) as usize)
    } else {
        with_exponent(digits, exponent)
    }
}

/// Puts commas between the thousands.
pub(super) fn grouped(digits: &str) -> String {
    let mut text = String::with_capacity(digits.len() * 4 / 3);
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// The en-US form: grouped, with at most three decimals. It rounds the shortest digits, not the exact value.
pub(super) fn localized(number: f64) -> String {
    if number.is_infinite() {
        return "∞".into();
    }
    let (digits, exponent) = shortest_digits(number);
    let thousandths = match exponent + 4 - digits.len() as i32 {
        zeros @ 0.. => digits + &"0".repeat(zeros as usize),
        excess => {
            let divisor = 10u64.saturating_pow(excess.unsigned_abs());
            ((digits.parse::<u64>().unwrap_or(0) + divisor / 2) / divisor).to_string()
        }
    };
    let text = with_point(thousandths, 3);
    let (whole, fraction) = text.split_at(text.len() - 4);
    grouped(whole) + fraction.trim_end_matches('0').trim_end_matches('.')
}

/// The digits in any radix, as far as they tell the number from its neighbours.
pub(super) fn in_radix(number: f64, radix: u32) -> String {
    let (fraction, carries) = fraction_digits(number, radix);
    let mut whole = number.floor() + f64::from(u8::from(carries));
    let mut digits = Vec::with_capacity(16 + fraction.len());
    // Digits below the precision of a double print as zeros.
    let base = f64::from(radix);
    while whole / base > MAX_SAFE_INTEGER as f64 {
        whole /= base;
        digits.push(0);
    }
    if whole > MAX_SAFE_INTEGER as f64 {
        let digit = whole % base;
        digits.push(digit as u8);
        whole = (whole - digit) / base;
    }
    let mut rest = whole as u64;
    while digits.is_empty() || rest != 0 {
        digits.push((rest % u64::from(radix)) as u8);
        rest /= u64::from(radix);
    }
    let spell = |&digit: &u8| char::from(b"0123456789abcdefghijklmnopqrstuvwxyz"[usize::from(digit)]);
    let point = (!fraction.is_empty()).then_some('.');
    digits.iter().rev().map(spell).chain(point).chain(fraction.iter().map(spell)).collect()
}

/// The digits after the point, and whether rounding them carries into the whole part.
fn fraction_digits(number: f64, radix: u32) -> (Vec<u8>, bool) {
    let mut digits = Vec::new();
    let mut rest = number.fract();
    let mut tolerance = ((number.next_up() - number) / 2.0).max(0.0f64.next_up());
    while rest >= tolerance {
        rest *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = rest as u8;
        digits.push(digit);
        rest -= f64::from(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + tolerance > 1.0 {
            while digits.pop_if(|digit| u32::from(*digit) == radix - 1).is_some() {}
            let Some(last) = digits.last_mut() else { return (digits, true) };
            *last += 1;
            break;
        }
    }
    (digits, false)
}
