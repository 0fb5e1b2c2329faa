//! What each reduction should give, one target at a time.

use num_bigint::BigInt;
use rankfold::sum::{Max, Mean, Min, Number, Reduction, Sum};

use super::exact::{self, NAN};

pub trait Oracle<T>: Reduction<T> {
    /// The result of an empty segment.
    const EMPTY: Self::Output;

    fn reduce(old: Self::Output, terms: &[T]) -> Self::Output;
}

macro_rules! oracle {
    ($reduction:ty, $type:ty, $empty:expr, |$old:pat_param, $terms:ident| $body:expr) => {
        impl Oracle<$type> for $reduction {
            const EMPTY: Self::Output = $empty;

            fn reduce($old: Self::Output, $terms: &[$type]) -> Self::Output {
                $body
            }
        }
    };
}

macro_rules! integer_oracles {
    ($($type:ty),*) => {$(
        oracle!(Sum, $type, 0, |old, terms| terms.iter().fold(old, |sum, &term| sum.wrapping_add(term)));
        oracle!(Min, $type, <$type>::MAX, |old, terms| terms.iter().copied().fold(old, Ord::min));
        oracle!(Max, $type, <$type>::MIN, |old, terms| terms.iter().copied().fold(old, Ord::max));
        oracle!(Mean, $type, NAN, |_, terms| {
            let sum: i128 = terms.iter().copied().map(i128::from).sum();
            mean(Ok(BigInt::from(sum) << exact::FRACTION_BITS), terms.len())
        });
    )*};
}

integer_oracles!(i32, u32);
oracle!(Sum, f32, 0.0, |old, terms| exact::sum(old, terms));
oracle!(Mean, f32, NAN, |_, terms| mean(exact::total(terms), terms.len()));
oracle!(Min, f32, f32::INFINITY, |old, terms| extreme(old, terms, std::cmp::Ordering::Less));
oracle!(Max, f32, f32::NEG_INFINITY, |old, terms| extreme(old, terms, std::cmp::Ordering::Greater));

fn mean(total: Result<BigInt, f32>, count: usize) -> f32 {
    match total {
        _ if count == 0 => NAN,
        Ok(units) => exact::nearest(&units, count),
        Err(special) => special,
    }
}

fn extreme(old: f32, terms: &[f32], wanted: std::cmp::Ordering) -> f32 {
    terms.iter().fold(old, |best, &term| match term.total_cmp(&best) {
        _ if best.is_nan() || term.is_nan() => NAN,
        order if order == wanted => term,
        _ => best,
    })
}

/// Leaves out updates whose indices are past the end.
pub fn by_index<T: Number, R: Oracle<T>>(
    old: &[R::Output],
    indices: &[u32],
    values: &[T],
    width: usize,
) -> Vec<R::Output> {
    let mut terms = vec![Vec::new(); old.len()];
    for (&index, row) in indices.iter().zip(values.chunks(width)) {
        let columns = terms.iter_mut().skip(index as usize * width);
        columns.zip(row).for_each(|(column, &value)| column.push(value));
    }
    old.iter().zip(terms).map(|(&old, terms)| R::reduce(old, &terms)).collect()
}

pub fn by_segment<T: Number, R: Oracle<T>>(
    offsets: &[u32],
    values: &[T],
    width: usize,
) -> Vec<R::Output> {
    let mut results = Vec::new();
    for ends in offsets.windows(2) {
        for column in 0..width {
            let terms: Vec<T> =
                (ends[0]..ends[1]).map(|row| values[row as usize * width + column]).collect();
            results.push(R::reduce(R::EMPTY, &terms));
        }
    }
    results
}

#[test]
fn the_oracle_agrees_with_ieee_arithmetic_where_that_rounds_once() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let first = rng.u32(..0x7f80_0000);
        let second = (first ^ rng.u32(..1 << 27)).min(0x7f7f_ffff) | rng.u32(..2) << 31;
        let [a, b] = [first, second].map(f32::from_bits);
        assert_eq!(exact::sum(a, &[b]).to_bits(), (a + b).to_bits(), "{a:e} + {b:e}");
        let count = rng.usize(1..1000);
        let quotient = exact::nearest(&exact::total(&[b]).unwrap(), count);
        assert_eq!(quotient.to_bits(), (b / count as f32).to_bits(), "{b:e} / {count}");
    }
}
