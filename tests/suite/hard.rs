//! Seeded terms of any type that are hard to sum, as their bits.

use fastrand::Rng;
use rankfold::Element;

use crate::exact::{Layout, from_bits};

/// A kind of list of terms for one result. For integers, each kind has a like meaning.
#[derive(Clone, Copy, Debug)]
pub enum Terms {
    Ordinary,
    Subnormal,
    WholeRange,
    /// Exponents a little further apart than a quick total holds.
    Banded,
    Cancelling,
    /// Exactly between two floats, but for a far smaller term, if any.
    Halfway,
    /// Partial sums pass the largest value.
    Huge,
    /// Infinities and NaN, or the ends of an integer type.
    Special,
    /// Alike in all but their last bits, and often equal.
    Close,
}

pub const TERMS: [Terms; 9] = [
    Terms::Ordinary,
    Terms::Subnormal,
    Terms::WholeRange,
    Terms::Banded,
    Terms::Cancelling,
    Terms::Halfway,
    Terms::Huge,
    Terms::Special,
    Terms::Close,
];

/// With an exponent field, or for an integer a number of bits, in this range.
fn within(rng: &mut Rng, layout: Layout, fields: std::ops::Range<u64>) -> u64 {
    let any = if rng.u8(..4) == 0 { u64::MAX * rng.u64(..2) } else { rng.u64(..) };
    let field = rng.u64(fields);
    let size = match layout.is_float() {
        true => field << layout.fraction_bits() | any >> (64 - layout.fraction_bits()),
        false => (any | 1 << 63) >> (63 - field),
    };
    if rng.bool() && layout.is_signed { negated(layout, size) } else { size }
}

fn negated(layout: Layout, bits: u64) -> u64 {
    if layout.is_float() { bits ^ layout.sign() } else { bits.wrapping_neg() & layout.all() }
}

/// A zero, an infinity or a NaN, or an end of an integer type.
pub fn special(rng: &mut Rng, layout: Layout) -> u64 {
    let (infinity, most) = (layout.infinity(), layout.sign() - 1);
    rng.choice([0, infinity, infinity, infinity + 1, most - 0x45, most]).unwrap()
        | (layout.sign() * rng.u64(..2))
}

impl Terms {
    /// About `len` terms, shuffled.
    pub fn bits(self, rng: &mut Rng, layout: Layout, len: usize) -> Vec<u64> {
        let top = if layout.is_float() { layout.top_field() } else { layout.bits.into() };
        let (one, precision) = (top / 2, u64::from(layout.fraction_bits()) + 1);
        let mut some = |fields: std::ops::Range<u64>, len| -> Vec<u64> {
            (0..len).map(|_| within(rng, layout, fields.clone())).collect()
        };
        let mirrored =
            |half: Vec<u64>| half.iter().flat_map(|&term| [term, negated(layout, term)]).collect();
        let mut terms: Vec<u64> = match self {
            Self::Ordinary | Self::Special => some(one.saturating_sub(9)..one + 4, len),
            Self::Subnormal => some(0..2, len),
            Self::WholeRange => some(0..top, len),
            Self::Cancelling => mirrored(some(0..top, len / 2)),
            Self::Halfway => mirrored(some(one - 4..one + 3, len / 2)),
            Self::Huge => mirrored(some(top - 2..top, len / 2)),
            Self::Banded => {
                let (lowest, sign) = (rng.u64(..top), layout.sign() * rng.u64(..2));
                let fields = lowest..(lowest + rng.u64(1..36)).min(top);
                (0..len).map(|_| within(rng, layout, fields.clone()) & !sign).collect()
            }
            Self::Close => {
                let (first, bits) =
                    (within(rng, layout, 0..top), rng.u32(1..layout.fraction_bits()));
                let few = [rng.u64(..), rng.u64(..), rng.u64(..)];
                let mut last = || if rng.bool() { rng.u64(..) } else { few[rng.usize(..3)] };
                (0..len).map(|_| first ^ last() >> (64 - bits)).collect()
            }
        };
        match self {
            Self::Cancelling if rng.bool() => terms.push(within(rng, layout, 0..top)),
            Self::Huge => terms.extend(
                (0..rng.u8(..4))
                    .map(|_| within(rng, layout, top.saturating_sub(precision + 2)..top)),
            ),
            Self::Special => terms.extend((0..rng.u8(..3)).map(|_| special(rng, layout))),
            Self::Halfway if layout.is_float() => {
                // Between two floats of this type, or of `f32`.
                let precision = rng.choice([precision, precision.min(24)]).unwrap();
                let field =
                    if rng.bool() { one + rng.u64(..8) } else { rng.u64(precision + 4..top) };
                let decider = if rng.bool() {
                    field - precision - 2
                } else {
                    rng.u64(..field - precision - 2)
                };
                let unused = layout.fraction_bits() + 1 - precision as u32;
                terms.push(within(rng, layout, field..field + 1) >> unused << unused);
                terms.push((field - precision) << layout.fraction_bits());
                terms.extend(rng.bool().then(|| within(rng, layout, decider..decider + 1)));
            }
            _ => {}
        }
        rng.shuffle(&mut terms);
        terms
    }

    pub fn draw<T: Element>(self, rng: &mut Rng, len: usize) -> Vec<T> {
        self.bits(rng, Layout::of::<T>(), len).into_iter().map(from_bits).collect()
    }

    /// A list of about each length, laid end to end, and their offsets.
    pub fn segments<T: Element>(self, rng: &mut Rng, lengths: &[usize]) -> (Vec<u32>, Vec<T>) {
        let (mut offsets, mut values) = (vec![0], Vec::new());
        for &len in lengths {
            values.extend(self.draw::<T>(rng, len));
            offsets.push(values.len() as u32);
        }
        (offsets, values)
    }
}

/// Exactly `len` terms of one kind. Sometimes a share of them are special.
pub fn bits(rng: &mut Rng, layout: Layout, len: usize) -> Vec<u64> {
    let mut terms = rng.choice(TERMS).unwrap().bits(rng, layout, len + 1);
    terms.truncate(len);
    let rarity = rng.choice([3, 20, 400, usize::MAX, usize::MAX, usize::MAX]).unwrap();
    for term in &mut terms {
        if rng.usize(..rarity) == 0 {
            *term = special(rng, layout);
        }
    }
    terms
}
