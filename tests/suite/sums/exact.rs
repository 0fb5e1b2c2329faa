//! Exact sums and means of floats, in big integers that count the least subnormal.

use num_bigint::{BigInt, BigUint, Sign};

pub const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// The bits below the binary point.
pub const FRACTION_BITS: u32 = 149;

/// The total of finite terms, or the float that other terms force.
pub fn total(terms: &[f32]) -> Result<BigInt, f32> {
    let special: f32 = terms.iter().filter(|term| !term.is_finite()).sum();
    if special != 0.0 {
        return Err(if special.is_nan() { NAN } else { special });
    }
    let units = |term: &f32| {
        let (exponent, fraction) = ((term.to_bits() >> 23) & 255, term.to_bits() & 0x7f_ffff);
        let size = match exponent {
            0 => BigInt::from(fraction),
            _ => BigInt::from(fraction + (1 << 23)) << (exponent - 1),
        };
        if term.is_sign_negative() { -size } else { size }
    };
    Ok(terms.iter().map(units).sum())
}

/// The float nearest to `units / count`, ties to even.
pub fn nearest(units: &BigInt, count: usize) -> f32 {
    let size = units.magnitude();
    let shift = (size / count).bits().saturating_sub(24);
    let step = BigUint::from(count) << shift;
    let (steps, twice_rest) = (size / &step, size % &step * 2u32);
    let up = twice_rest > step || (twice_rest == step && steps.bit(0));
    let mantissa = u32::try_from(steps).unwrap() + u32::from(up);
    let power = f64::from_bits((1023 + shift - u64::from(FRACTION_BITS)) << 52);
    let rounded = (f64::from(mantissa) * power) as f32;
    if units.sign() == Sign::Minus { -rounded } else { rounded }
}

pub fn sum(old: f32, terms: &[f32]) -> f32 {
    if total(terms) == Ok(BigInt::ZERO) {
        return old;
    }
    total(&[terms, &[old]].concat()).map_or_else(|special| special, |units| nearest(&units, 1))
}
