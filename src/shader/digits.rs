//! The sizes of the exact sums of `wgsl/lib/digits.wgsl`.

use super::Source;

/// So many digits of 32 bits, of which the first weighs `2^-fraction_bits`. There is room for the three
/// that any term is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub fraction_bits: usize,
    pub digits: usize,
}

impl Frame {
    pub(crate) const INTEGERS: Self = Self { fraction_bits: 64, digits: 6 };
    /// For numbers of any type. A digit begins at 2^-29, so that an `f64` from 1/256 to 4 reaches only two.
    pub(crate) const ANY: Self = Self { fraction_bits: 1085, digits: 69 };
    pub(crate) const F32: Self = Self { fraction_bits: 189, digits: 14 };
    /// For products with weights, and for what is left when `wgsl/lib/ratio.wgsl` divides their sum. The
    /// first takes weights in the range of a normal `f32`.
    pub(crate) const F32_PRODUCTS: Self = Self { fraction_bits: 768, digits: 38 };
    pub(crate) const ANY_PRODUCTS: Self = Self { fraction_bits: 2208, digits: 140 };

    pub(super) fn declare(self, source: Source) -> Source {
        source.constant("FRACTION_BITS", self.fraction_bits).constant("DIGITS", self.digits)
    }
}
