//! `Math.sumPrecise`, which adds in fixed point and rounds once.

use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};
use tackjs_runtime::{Arguments, JsResult, Value, Vm};

/// Every finite double is a whole multiple of two to this power.
const UNIT_EXPONENT: i32 = -1075;
/// The exponents that share one partial sum. This leaves room for 2^43 terms.
const BAND_BITS: usize = 32;

struct ExactSum {
    bands: [i128; 2048 / BAND_BITS],
    /// The floating-point sum of the zeros, infinities and NaNs, with +0 for each other term.
    special: f64,
}

impl ExactSum {
    fn add(&mut self, term: f64) {
        if term == 0.0 || !term.is_finite() {
            self.special += term;
            return;
        }
        self.special += 0.0;
        let (mantissa, exponent, sign) = term.integer_decode();
        let shift = (i32::from(exponent) - UNIT_EXPONENT) as usize;
        self.bands[shift / BAND_BITS] += (i128::from(mantissa) << (shift % BAND_BITS)) * i128::from(sign);
    }

    fn rounded(&self) -> f64 {
        let total = self.bands.iter().rev().fold(BigInt::ZERO, |total, &band| (total << BAND_BITS) + band);
        let Some(trailing_zeros) = total.trailing_zeros().filter(|_| self.special.is_finite()) else {
            return self.special;
        };
        // The lowest bit that is kept stands for all that are dropped, so that a near tie is not taken for a tie.
        let dropped = total.bits().saturating_sub(64);
        let top = (total.magnitude() >> dropped).to_u64().unwrap_or(u64::MAX) | u64::from(trailing_zeros < dropped);
        let magnitude = libm::scalbn(top as f64, dropped as i32 + UNIT_EXPONENT);
        if total.is_negative() { -magnitude } else { magnitude }
    }
}

/// <https://tc39.es/ecma262/#sec-math.sumprecise>
pub(super) fn sum_precise(vm: &Vm, args: &Arguments<'_>) -> JsResult<Value> {
    let mut sum = ExactSum { bands: [0; _], special: -0.0 };
    vm.iterate(args.get(0), |term| {
        sum.add(term.as_number().ok_or_else(|| vm.type_error(format!("{} is not a number", vm.describe(term))))?);
        Ok(())
    })?;
    Ok(sum.rounded().into())
}
