//! Clipping in exact arithmetic.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use super::value::{ROOT_BITS, Value, deviation, is_finite, mad, median, units};
use crate::exact::{self, FRACTION_BITS, Total};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clipping {
    pub sigmas: [f64; 2],
    pub around_mean: bool,
    pub by_mad: bool,
    pub rounds: usize,
    pub floor: f64,
}

#[cfg(not(released_library))]
impl From<Clipping> for rankfold::Clip {
    fn from(
        Clipping { sigmas: [low, high], around_mean, by_mad, rounds, floor }: Clipping,
    ) -> Self {
        use rankfold::{Center, Spread};
        Self::sigmas(low, high)
            .around(if around_mean { Center::Mean } else { Center::Median })
            .spread(if by_mad { Spread::Mad } else { Spread::Std })
            .rounds(rounds)
            .floor(floor)
    }
}

/// In units that are `ROOT_BITS` finer than a total's.
fn fine(value: &Value) -> BigInt {
    (units(&value.total) << ROOT_BITS) / BigInt::from(value.divisor.clone())
}

fn times(number: &BigInt, factor: f64) -> BigInt {
    (number * units(&exact::total(&[factor]))) >> FRACTION_BITS
}

impl Clipping {
    pub const fn new(low: f64, high: f64) -> Self {
        Self { sigmas: [low, high], around_mean: false, by_mad: false, rounds: 5, floor: 0.0 }
    }

    /// The bounds of some survivors, and how far each may be off.
    fn bounds(self, left: &[Total]) -> [(BigInt, BigUint); 2] {
        let (mut centre, mut slack) = (fine(&median(left)), BigUint::ZERO);
        if self.around_mean {
            centre = fine(&Value::ratio(
                left.iter().cloned().fold(Total::ZERO, |a, b| a + b),
                left.len(),
            ));
            slack =
                (units(&left[left.len() - 1]) - units(&left[0])).magnitude() << (ROOT_BITS - 54);
        }
        let spread = if self.by_mad {
            times(&fine(&mad(left)), 1.482602218505602)
        } else {
            fine(&deviation(left))
        };
        let spread = spread.max(units(&exact::total(&[self.floor])) << ROOT_BITS);
        [-self.sigmas[0], self.sigmas[1]].map(|sigma| {
            let reach = times(&spread, sigma);
            (&centre + &reach, ((reach.magnitude() + spread.magnitude()) >> 50) + &slack)
        })
    }

    /// What is kept of sorted samples, the last bounds, and whether a sample was too near any to tell.
    pub fn of(self, sorted: &[Total]) -> (Range<usize>, Option<[Value; 2]>, bool) {
        let first = sorted.iter().position(is_finite).unwrap_or(0);
        let finite =
            Vec::from_iter(sorted.iter().filter(|x| is_finite(x)).map(|x| units(x) << ROOT_BITS));
        let (mut left, mut passing, mut last, mut is_doubtful) =
            (0..finite.len(), 0..0, None, false);
        for _ in 0..self.rounds {
            if left.is_empty() {
                break;
            }
            let bounds = self.bounds(&sorted[first..][left.clone()]);
            for (bound, slack) in &bounds {
                let [least, most] = [-1, 1].map(|side| bound + BigInt::from(slack.clone()) * side);
                is_doubtful |= least < most
                    && finite
                        .get(finite.partition_point(|x| *x < least))
                        .is_some_and(|x| *x <= most);
            }
            passing = finite.partition_point(|x| *x < bounds[0].0)
                ..finite.partition_point(|x| *x <= bounds[1].0);
            let divisor = || BigUint::from(1u8) << ROOT_BITS;
            last = Some(bounds.map(|(bound, slack)| Value {
                total: Total::Finite(bound),
                divisor: divisor(),
                slack,
            }));
            let survivors = passing.start.max(left.start)..passing.end.min(left.end);
            if std::mem::replace(&mut left, survivors.clone()) == survivors {
                break;
            }
        }
        (first + passing.start..first + passing.end, last, is_doubtful)
    }
}
