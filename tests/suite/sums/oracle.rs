//! [`Rules`] on typed slices, for the 32-bit forms with no option set.

use rankfold::Element;
use rankfold::sum::{Number, Reduction};

use super::rules::Rules;
use crate::exact::{bits_of, from_bits};

pub fn bits<T: Element>(elements: &[T]) -> Vec<u64> {
    elements.iter().map(|&element| bits_of(element)).collect()
}

pub fn elements<T: Element>(bits: &[u64]) -> Vec<T> {
    bits.iter().map(|&bits| from_bits(bits)).collect()
}

pub fn by_index<T: Number, R: Reduction<T>>(
    old: &[R::Output],
    indices: &[u32],
    values: &[T],
    width: usize,
) -> Vec<R::Output> {
    elements(&Rules::of::<T, R, R::Output>().by_index(&bits(old), indices, &bits(values), width))
}

pub fn by_segment<T: Number, R: Reduction<T>>(
    offsets: &[u32],
    values: &[T],
    width: usize,
) -> Vec<R::Output> {
    elements(&Rules::of::<T, R, R::Output>().by_segment(offsets, &bits(values), width))
}

#[test]
fn the_oracle_agrees_with_ieee_arithmetic_where_that_rounds_once() {
    use rankfold::{bf16, f16};

    use crate::exact::{nearest, total};
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let first = rng.u64(..0x7ff << 52);
        let second = (first ^ rng.u64(..1 << 58)).min(f64::MAX.to_bits()) | rng.u64(..2) << 63;
        let ([a, b], count) = ([first, second].map(f64::from_bits), rng.u64(1..1000));
        assert_eq!(
            nearest::<f64>(&total(&[a, b]), 1).to_bits(),
            (a + b).to_bits(),
            "{a:e} + {b:e}"
        );
        assert_eq!(nearest::<f64>(&total(&[b]), count).to_bits(), (b / count as f64).to_bits());

        let (single, long) = (f32::from_bits(rng.u32(..0x7f80_0000)), rng.i64(..) >> rng.u32(..64));
        assert_eq!(nearest::<f32>(&total(&[a]), 1), a as f32);
        assert_eq!(nearest::<f16>(&total(&[single]), 1), f16::from_f32(single));
        assert_eq!(nearest::<bf16>(&total(&[single]), 1), bf16::from_f32(single));
        assert_eq!(nearest::<u16>(&total(&[single]), 1), single.round_ties_even() as u16);
        assert_eq!(nearest::<f32>(&total(&[long]), 1), long as f32);
    }
}
