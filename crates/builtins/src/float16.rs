//! Half-precision floating point.

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;
const MANTISSA_BITS: i32 = 10;
const MIN_EXPONENT: i32 = -14;

/// The bits of the nearest half-precision number, with ties to even.
pub(crate) fn double_to_float16(number: f64) -> u16 {
    let (sign, magnitude) = (if number.is_sign_negative() { SIGN } else { 0 }, number.abs());
    if number.is_nan() {
        return NAN;
    }
    if magnitude >= 65520.0 {
        return sign | INFINITY;
    }
    let exponent = libm::ilogb(magnitude).max(MIN_EXPONENT);
    // The leading one, and any carry from rounding, add themselves to the exponent's field.
    let mantissa = libm::scalbn(magnitude, MANTISSA_BITS - exponent).round_ties_even() as u16;
    sign | ((((exponent - MIN_EXPONENT) as u16) << MANTISSA_BITS) + mantissa)
}

pub(crate) fn float16_to_double(bits: u16) -> f64 {
    let magnitude = match bits & !SIGN {
        INFINITY => f64::INFINITY,
        rest if rest > INFINITY => f64::NAN,
        rest => {
            let steps = (rest >> MANTISSA_BITS).saturating_sub(1);
            libm::scalbn((rest - (steps << MANTISSA_BITS)).into(), i32::from(steps) + MIN_EXPONENT - MANTISSA_BITS)
        }
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_survives_a_round_trip_and_ties_go_to_even() {
        for bits in 0..INFINITY {
            let (low, high) = (float16_to_double(bits), float16_to_double(bits + 1));
            assert_eq!(double_to_float16(-low), bits | SIGN);
            assert_eq!(double_to_float16((low + high) / 2.0), bits + (bits & 1));
        }
    }
}
