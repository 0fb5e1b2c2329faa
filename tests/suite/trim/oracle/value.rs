//! Statistics of sorted samples as exact ratios, each with the error that a result may have.

use num_bigint::{BigInt, BigUint, Sign};
use rankfold::Element;

use crate::exact::{self, FRACTION_BITS, Layout, Total, bits_of, from_bits};

/// Bits that are added to a number before its root is taken.
pub const ROOT_BITS: u32 = 100;

/// A result must be what some ratio rounds to whose total is within the slack of this one.
#[derive(Clone, Debug)]
pub struct Value {
    pub total: Total,
    pub divisor: BigUint,
    pub slack: BigUint,
}

impl Value {
    pub const NAN: Self = Self { total: Total::Nan, divisor: BigUint::ZERO, slack: BigUint::ZERO };

    pub fn ratio(total: Total, count: usize) -> Self {
        Self { total, divisor: count.into(), slack: BigUint::ZERO }
    }

    fn to_bits(units: BigInt, divisor: BigUint, bits: u32) -> Self {
        Self { slack: units.magnitude() >> bits, total: Total::Finite(units), divisor }
    }

    pub fn has_no_divisor(&self) -> bool {
        self.divisor.bits() == 0
    }

    pub fn accepts<O: Element>(&self, result: O) -> Result<(), String> {
        let (layout, slack) = (Layout::of::<O>(), Total::Finite(self.slack.clone().into()));
        let nearest = |off: Total| layout.nearest_ratio(&(self.total.clone() + off), &self.divisor);
        let (least, most) = (nearest(-slack.clone()), nearest(slack));
        if (layout.rank(least)..=layout.rank(most)).contains(&layout.rank(bits_of(result))) {
            return Ok(());
        }
        Err(format!("{result:?}, not {:?}", from_bits::<O>(nearest(Total::ZERO))))
    }
}

/// Of a finite total.
pub fn units(total: &Total) -> BigInt {
    let Total::Finite(units) = total else { unreachable!("{total:?} is not finite") };
    units.clone()
}

pub fn is_finite(total: &Total) -> bool {
    matches!(total, Total::Finite(_))
}

pub fn median(sorted: &[Total]) -> Value {
    Value::ratio(sorted[(sorted.len() - 1) / 2].clone() + sorted[sorted.len() / 2].clone(), 2)
}

/// So far from the first of two to the second.
pub fn between(two: &[Total], fraction: f64) -> Value {
    if !two.iter().all(is_finite) {
        return median(two);
    }
    let (low, high, fraction) = (units(&two[0]), units(&two[1]), units(&exact::total(&[fraction])));
    let slack = low.magnitude().max(high.magnitude()) << (FRACTION_BITS - 62);
    let total = Total::Finite((&high - &low) * fraction + (low << FRACTION_BITS));
    Value { total, divisor: BigUint::from(1u8) << FRACTION_BITS, slack }
}

pub fn mad(sorted: &[Total]) -> Value {
    let Total::Finite(twice_median) = median(sorted).total else {
        return Value::ratio(Total::Nan, 1);
    };
    let distance = |x: &Total| (units(x) * 2u8 - &twice_median).magnitude().clone();
    let mut distances = Vec::from_iter(sorted.iter().filter(|x| is_finite(x)).map(distance));
    distances.sort();
    match distances.get(sorted.len() / 2) {
        Some(upper) => {
            Value::to_bits((upper + &distances[(sorted.len() - 1) / 2]).into(), 4u8.into(), 100)
        }
        None => Value::ratio(Total::Infinite(Sign::Plus), 1),
    }
}

pub fn deviation(samples: &[Total]) -> Value {
    if !samples.iter().all(is_finite) {
        return Value::ratio(Total::Nan, 1);
    }
    // Without the zeros that all end in, the squares are short.
    let zeros = samples.iter().filter_map(|x| units(x).trailing_zeros()).min().unwrap_or(0);
    let (mut sum, mut squares) = (BigInt::ZERO, BigInt::ZERO);
    for x in samples.iter().map(|x| units(x) >> zeros) {
        (squares, sum) = (squares + &x * &x, sum + x);
    }
    let root = ((squares * samples.len() - &sum * &sum) << (2 * ROOT_BITS)).sqrt();
    Value::to_bits(root << zeros, BigUint::from(samples.len()) << ROOT_BITS, 52)
}

pub fn weighted_mean(terms: impl Iterator<Item = (Total, BigInt)>) -> Value {
    let mut mean = Value::ratio(Total::ZERO, 0);
    for (sample, weight) in terms {
        let product = match sample {
            Total::Finite(units) => Total::Finite(units * &weight),
            infinite => {
                if weight.bits() == 0 {
                    Total::Nan
                } else {
                    infinite
                }
            }
        };
        (mean.total, mean.divisor) = (mean.total + product, mean.divisor + weight.magnitude());
    }
    mean
}
