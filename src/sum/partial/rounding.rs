//! Rounds partial totals. It is done on the host, since their counts may pass the 32 bits of a kernel's.

use num_bigint::{BigInt, Sign};

use super::planes::Planes;
use crate::element::{Element, Format, SIGN, from_raw};
use crate::error::Result;
use crate::host::zeroed;

/// The bits that a quotient gains, so that it has more than any result does.
const SPARE_BITS: i32 = 128;

impl Planes {
    /// Each total over the `divisor` of its count.
    pub(super) fn rounded<O: Element>(&self, divisor: impl Fn(u64) -> u64) -> Result<Vec<O>> {
        let (format, mut results) = (Format::of::<O>(), zeroed(self.counts.len())?);
        let lowest = self.digits.keys().next().map_or(0, |&weight| weight.min(0));
        for (at, result) in results.iter_mut().enumerate() {
            let digits = self.digits.iter().filter(|(_, plane)| plane[at] != 0);
            let total: BigInt =
                digits.map(|(weight, plane)| BigInt::from(plane[at]) << (weight - lowest)).sum();
            *result = from_raw(match (self.infinities[at], divisor(self.counts[at])) {
                _ if !format.is_float() => wrapped(&total, format),
                (3, _) | (_, 0) => format.nan(),
                (0, divisor) => nearest(&total, lowest, divisor, format),
                (infinity, _) => format.ends()[usize::from(infinity == 1)],
            });
        }
        Ok(results)
    }
}

fn wrapped(total: &BigInt, format: Format) -> u64 {
    let size = total.iter_u64_digits().next().unwrap_or(0) << (64 - format.bits());
    if total.sign() == Sign::Minus { size.wrapping_neg() } else { size }
}

/// The raw float nearest to `total * 2^weight / divisor`, ties to even.
fn nearest(total: &BigInt, weight: i32, divisor: u64, format: Format) -> u64 {
    let size = total.magnitude() << SPARE_BITS;
    let (whole, is_exact, weight) =
        (&size / divisor, (size % divisor).bits() == 0, weight - SPARE_BITS);
    let Some(lowest_one) = whole.trailing_zeros() else { return 0 };
    let (weights, precision) = (format.weights(), (format.bits() - format.exponent_bits()) as i32);
    let end = weight + whole.bits() as i32;
    let last = (end - precision).max(weights.start);
    let dropped = (last - weight) as u64;
    let up =
        whole.bit(dropped - 1) && (!is_exact || lowest_one < dropped - 1 || whole.bit(dropped));
    let mantissa = (whole >> dropped).iter_u64_digits().next().unwrap_or(0) + u64::from(up);
    let sign = if total.sign() == Sign::Minus { SIGN } else { 0 };
    if end > weights.end {
        return sign | format.ends()[1];
    }
    // The mantissa's leading bit, and any carry out of it, add to the exponent.
    sign | ((((last - weights.start) as u64) << (precision - 1)) + mantissa) << (64 - format.bits())
}
