//! What to compute from a set of samples.

use crate::error::{Error, Result};
use crate::shader::codes::Finish;

/// How many samples to cut from the low and the high end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trim {
    pub(super) counts: [usize; 2],
    pub(super) fractions: [f64; 2],
}

impl Trim {
    /// Cuts the `low` lowest and the `high` highest samples.
    pub const fn counts(low: usize, high: usize) -> Self {
        Self { counts: [low, high], fractions: [0.0; 2] }
    }

    /// Cuts `floor(low * n)` and `floor(high * n)` of the `n` samples that are present.
    ///
    /// The products are taken in `f64`, as in scipy, so 0.29 of 100 is 28.
    pub const fn fractions(low: f64, high: f64) -> Self {
        Self { counts: [0; 2], fractions: [low, high] }
    }

    /// Cuts the same fraction from each end.
    pub const fn fraction(each_end: f64) -> Self {
        Self::fractions(each_end, each_end)
    }

    fn cuts(self, present: usize) -> [usize; 2] {
        [0, 1].map(|end| self.counts[end] + (self.fractions[end] * present as f64) as usize)
    }
}

/// A robust average of the samples that are present. A [`Trim`] converts into a trimmed mean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Statistic {
    /// The mean of what the trim leaves.
    TrimmedMean(Trim),
    /// The mean with each cut sample counted as the nearest kept one.
    WinsorizedMean(Trim),
    /// The middle sample, or the mean of the middle two.
    Median,
    /// The mean after up to five rounds of clipping around the median, as astropy's `sigma_clip`
    /// does by default. Only a [`Stack`](crate::Stack) takes it. Make one with
    /// [`sigma_clip`](Self::sigma_clip).
    #[non_exhaustive]
    SigmaClippedMean {
        /// How many standard deviations below the median a sample may lie; astropy's default is 3.
        low: f64,
        /// How many above.
        high: f64,
    },
}

impl From<Trim> for Statistic {
    fn from(trim: Trim) -> Self {
        Self::TrimmedMean(trim)
    }
}

impl Statistic {
    /// The mean of the samples within `low` standard deviations below the median and `high` above.
    pub const fn sigma_clip(low: f64, high: f64) -> Self {
        Self::SigmaClippedMean { low, high }
    }

    /// All that planners and kernels know of a statistic.
    pub(super) fn recipe(self) -> Recipe {
        let untrimmed = Trim::counts(0, 0);
        let (trim, sigmas, finish) = match self {
            Self::TrimmedMean(trim) => (trim, None, Finish::KeptMean),
            Self::WinsorizedMean(trim) => (trim, None, Finish::WinsorizedMean),
            Self::Median => (untrimmed, None, Finish::Middle),
            Self::SigmaClippedMean { low, high } => {
                (untrimmed, Some([low, high]), Finish::KeptMean)
            }
        };
        Recipe { trim, sigmas, finish }
    }
}

/// Which samples a statistic keeps, and what it makes of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub trim: Trim,
    /// Clips this many standard deviations below and above the median.
    pub sigmas: Option<[f64; 2]>,
    pub finish: Finish,
}

impl Recipe {
    /// The number of samples cut from the low end and the number kept, of `present`.
    pub(super) fn low_and_kept(self, present: usize) -> (usize, usize) {
        let [low, high] = match self.finish {
            Finish::Middle => [present.saturating_sub(1) / 2; 2],
            Finish::KeptMean | Finish::WinsorizedMean => self.trim.cuts(present),
        };
        (low, present.saturating_sub(low).saturating_sub(high))
    }

    /// Checks the statistic for a stack, or a window, of `size` samples. Nothing is cut from none.
    pub(super) fn check(self, size: usize) -> Result<()> {
        for fraction in self.trim.fractions {
            if !(0.0..1.0).contains(&fraction) {
                return Err(Error::invalid("a fraction to trim", fraction, "from 0 to below 1"));
            }
        }
        if let Some(sigma) =
            self.sigmas.into_iter().flatten().find(|s| !(s.is_finite() && *s > 0.0))
        {
            return Err(Error::invalid("a sigma to clip at", sigma, "finite and above 0"));
        }
        if size > 0 && self.low_and_kept(size).1 == 0 {
            let [low, high] = self.trim.cuts(size);
            return Err(Error::NothingKept { low, high, samples: size });
        }
        Ok(())
    }

    /// [`check`](Self::check), for an operation that cannot clip.
    pub(super) fn check_unclipped(self, size: usize) -> Result<()> {
        if self.sigmas.is_some() {
            let allowed = "a trimmed mean, a winsorized mean or a median, except on a stack";
            return Err(Error::invalid("the statistic", "sigma clipping", allowed));
        }
        self.check(size)
    }
}
