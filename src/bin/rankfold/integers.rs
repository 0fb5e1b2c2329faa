//! Whole numbers that `f64` would round, and that may have gaps, which no integer type can mark.

use std::sync::Once;

use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar, with_values};
use crate::terminal;

/// What is known of numbers that are all whole or missing.
#[derive(Clone, Copy, Default)]
pub struct Whole {
    /// With 0 among the numbers.
    least: i128,
    most: i128,
    pub has_gaps: bool,
}

impl Whole {
    /// `None` unless a 64-bit integer type holds every number that is present.
    pub fn of(array: &Array) -> Option<Self> {
        if !array.integers.is_empty() {
            return array.exact().try_fold(Self::default(), Self::with);
        }
        with_values!(&array.data, |values| {
            values.iter().map(|value| value.exact()).try_fold(Self::default(), Self::with)
        })
    }

    pub fn with(self, number: Exact) -> Option<Self> {
        if number.is_nan() {
            return Some(Self { has_gaps: true, ..self });
        }
        let number = number.whole()?;
        let all = Self { least: self.least.min(number), most: self.most.max(number), ..self };
        (all.fits(Dtype::I64) || all.fits(Dtype::U64)).then_some(all)
    }

    pub fn fits(self, dtype: Dtype) -> bool {
        [self.least, self.most].iter().all(|&end| Exact::Integer(end).fits(dtype))
    }

    pub fn magnitude(self) -> i128 {
        self.most.max(-self.least)
    }
}

impl Array {
    /// The first integer past those that `f64` is sure to hold.
    pub fn first_long(&self) -> Option<Exact> {
        let may_have =
            matches!(self.data, Data::I64(_) | Data::U64(_)) || !self.integers.is_empty();
        may_have.then(|| self.exact().find(|value| value.is_long()))?
    }

    /// For arithmetic that has to be in `f64`.
    pub fn notice_lost_digits(&self) {
        if self.first_long().is_some() {
            notice_lost_digits(self.exact());
        }
    }
}

/// It speaks once, however many bands or runs there are.
pub fn notice_lost_digits(mut numbers: impl Iterator<Item = Exact>) {
    static SAID: Once = Once::new();
    if let Some(value) = numbers.find(|value| !value.fits(Dtype::F64)) {
        SAID.call_once(|| {
            terminal::notice(format_args!("rounding to f64 changes some values, first {value}"));
        });
    }
}

/// The distinct integers of an array in rising order, so that small floats can stand in for them.
pub struct Levels(pub Vec<i128>);

impl Levels {
    pub fn of(numbers: impl Iterator<Item = Exact>) -> Self {
        let mut levels = Vec::from_iter(numbers.filter_map(Exact::whole));
        levels.sort_unstable();
        levels.dedup();
        Self(levels)
    }

    /// `None` for a gap.
    pub fn position(&self, number: Exact) -> Option<usize> {
        self.0.binary_search(&number.whole()?).ok()
    }
}

/// The means `total / count` that `ratio` gives, rounded once for `asked`, and NaN where it gives none.
pub fn means(len: usize, asked: Dtype, ratio: impl Fn(usize) -> Option<(i128, u32)>) -> Array {
    let ratio = |at| ratio(at).filter(|&(_, count)| count > 0);
    let dtype = if asked == Dtype::F32 { asked } else { Dtype::F64 };
    let float = |at| ratio(at).map_or(f64::NAN, |ratio| nearest_float(ratio, dtype));
    let floats = Vec::from_iter((0..len).map(float));
    let is_listed = |at: &usize| {
        asked.kind() != Kind::Float || asked != Dtype::F32 && floats[*at].exact().is_long()
    };
    let listed = |at| Some((at, nearest_integer(ratio(at)?)));
    let integers = (0..len).filter(is_listed).filter_map(listed).collect();
    Array { integers, ..Array::new([len], Data::F64(floats).cast_to(dtype)) }
}

fn nearest_float((total, count): (i128, u32), dtype: Dtype) -> f64 {
    // With over 90 bits of quotient, the lowest can stand for any remainder.
    let shift = total.unsigned_abs().leading_zeros() - 2;
    let (scaled, count) = (total.abs() << shift, i128::from(count));
    let quotient = ((scaled / count) | i128::from(scaled % count != 0)) * total.signum();
    f64::nearest(dtype.nearest(Exact::Integer(quotient))) / (1u128 << shift) as f64
}

fn nearest_integer((total, count): (i128, u32)) -> i128 {
    let count = i128::from(count);
    let (floor, rest) = (total.div_euclid(count), total.rem_euclid(count));
    floor + i128::from(2 * rest + (floor & 1) > count)
}
