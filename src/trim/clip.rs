//! How outliers are clipped.

use crate::error::{Error, Result, check_at_least};

/// What clipping measures distances from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Center {
    /// The median of the survivors.
    Median,
    /// Their mean.
    Mean,
}

/// What clipping measures distances in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spread {
    /// The standard deviation of the survivors. An outlier widens it, so with few samples none is
    /// rejected: see [`Clip::fewest_to_reject`].
    Std,
    /// astropy's `mad_std`: 1.482602218505602 times their MAD. Where over half of them are equal that
    /// is 0, and all the others are rejected, unless there is a [`floor`](Clip::floor).
    Mad,
}

/// Sigma clipping, by astropy's rules.
///
/// Infinities go first. Each round then drops what lies too many spreads from the centre of the
/// survivors, until one drops nothing. The last bounds decide for every sample, so one that was dropped
/// earlier can return.
///
/// ```
/// use rankfold::{Clip, Context, Shape, Spread, StackOf};
///
/// let stack = StackOf::<u16>::new(&Context::new()?, Clip::sigma(3.0).spread(Spread::Mad));
/// assert_eq!(stack.run(&[100, 101, 99, 100, 102, 98, 60000], Shape::flat(7))?, [100.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    pub(super) sigmas: [f64; 2],
    pub(super) center: Center,
    pub(super) spread: Spread,
    pub(super) rounds: usize,
    pub(super) floor: f64,
}

impl Clip {
    /// Keeps what lies within so many standard deviations of the median, for up to five rounds.
    pub const fn sigma(each_side: f64) -> Self {
        Self::sigmas(each_side, each_side)
    }

    /// The same, with a limit for each side. To clip on one side only, give the other `f64::MAX`.
    pub const fn sigmas(low: f64, high: f64) -> Self {
        Self {
            sigmas: [low, high],
            center: Center::Median,
            spread: Spread::Std,
            rounds: 5,
            floor: 0.0,
        }
    }

    /// Sets the centre.
    #[must_use]
    pub const fn around(self, center: Center) -> Self {
        Self { center, ..self }
    }

    /// Sets the spread.
    #[must_use]
    pub const fn spread(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    /// Sets the most rounds. `usize::MAX` goes on until nothing changes, as astropy's `maxiters=None`.
    ///
    /// Samples that need a round after the 4,096th have no result.
    #[must_use]
    pub const fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Takes the spread to be at least this, in the samples' units.
    #[must_use]
    pub const fn floor(self, floor: f64) -> Self {
        Self { floor, ..self }
    }

    /// The fewest samples among which one wild one is rejected on each side that is clipped.
    ///
    /// It lies `n / sqrt(n - 1)` standard deviations from the median, however wild it is, and
    /// `sqrt(n - 1)` from the mean. So 3 sigmas take 8 samples, and 5 take 24. A side with 100 sigmas
    /// or more is taken to be left alone.
    pub fn fewest_to_reject(self) -> usize {
        let clipped = self.sigmas.into_iter().filter(|&sigma| sigma < 100.0);
        let Some(sigma) = clipped.reduce(f64::max) else { return 0 };
        let square = sigma * sigma;
        let last_too_few = match (self.spread, self.center) {
            (Spread::Mad, _) => 2.0,
            (Spread::Std, Center::Median) => (square + sigma * (square - 4.0).sqrt()) / 2.0,
            (Spread::Std, Center::Mean) => square + 1.0,
        };
        (last_too_few.max(2.0) as usize).saturating_add(1)
    }

    pub(super) fn check(self) -> Result<()> {
        if let Some(sigma) = self.sigmas.into_iter().find(|s| !(s.is_finite() && *s > 0.0)) {
            let allowed = "finite and above 0; a huge one leaves its side alone";
            return Err(Error::invalid("a sigma to clip at", sigma, allowed));
        }
        if !(self.floor.is_finite() && self.floor >= 0.0) {
            let what = "the floor of the spread";
            return Err(Error::invalid(what, self.floor, "finite and not negative"));
        }
        check_at_least("the number of rounds", self.rounds, 1)
    }
}
