//! All that planners and kernels know of a statistic.

use super::{Clip, QuantileMethod, Statistic, Trim};
use crate::error::{Error, Result};
use crate::shader::codes::{Finish, Slide};

/// Which samples a statistic keeps, and what it makes of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    /// A rank is its low count.
    pub trim: Trim,
    pub quantile: Option<f64>,
    pub clip: Option<Clip>,
    pub finish: Finish,
}

impl From<Statistic> for Recipe {
    fn from(statistic: Statistic) -> Self {
        let trim = Trim::counts(0, 0);
        let mean = Self { trim, quantile: None, clip: None, finish: Finish::KeptMean };
        match statistic {
            Statistic::TrimmedMean(trim) => Self { trim, ..mean },
            Statistic::WinsorizedMean(trim) => {
                Self { trim, finish: Finish::WinsorizedMean, ..mean }
            }
            Statistic::Median
            | Statistic::Quantile(0.5, QuantileMethod::Linear | QuantileMethod::Midpoint) => {
                Self { finish: Finish::Middle, ..mean }
            }
            Statistic::SigmaClippedMean { low, high } => {
                Self { clip: Some(Clip::sigmas(low, high)), ..mean }
            }
            Statistic::ClippedMean(clip) => Self { clip: Some(clip), ..mean },
            Statistic::Quantile(q, method) => {
                let finish = match method {
                    QuantileMethod::Linear => Finish::Linear,
                    QuantileMethod::Lower => Finish::Lower,
                    QuantileMethod::Higher => Finish::Higher,
                    QuantileMethod::Nearest => Finish::Nearest,
                    QuantileMethod::Midpoint => Finish::Midpoint,
                };
                Self { quantile: Some(q), finish, ..mean }
            }
            Statistic::Rank(rank) => {
                Self { trim: Trim::counts(rank, 0), finish: Finish::Rank, ..mean }
            }
            Statistic::Mad => Self { finish: Finish::Mad, ..mean },
        }
    }
}

impl Recipe {
    /// The number of samples cut from the low end and the number kept, of `present`.
    pub(super) fn low_and_kept(self, present: usize) -> (usize, usize) {
        let last = present.saturating_sub(1);
        let position = last as f64 * self.quantile.unwrap_or(0.0);
        let between = |low: f64, high: f64| [low as usize, last.saturating_sub(high as usize)];
        let [low, high] = match self.finish {
            Finish::KeptMean | Finish::WinsorizedMean | Finish::Mad => self.trim.cuts(present),
            Finish::Rank => [self.trim.counts[0], last.saturating_sub(self.trim.counts[0])],
            Finish::Middle => [last / 2; 2],
            Finish::Lower => between(position.floor(), position.floor()),
            Finish::Higher => between(position.ceil(), position.ceil()),
            Finish::Nearest => between(position.round_ties_even(), position.round_ties_even()),
            Finish::Midpoint | Finish::Linear => between(position.floor(), position.ceil()),
        };
        (low, present.saturating_sub(low).saturating_sub(high))
    }

    /// What a sliding window must keep track of.
    pub(super) fn slide(self) -> Slide {
        match self.finish {
            Finish::KeptMean | Finish::WinsorizedMean => Slide::Sums,
            Finish::Mad => Slide::Mad,
            Finish::Rank
            | Finish::Middle
            | Finish::Lower
            | Finish::Higher
            | Finish::Nearest
            | Finish::Midpoint
            | Finish::Linear => Slide::Picks,
        }
    }

    pub(super) fn is_mean(self) -> bool {
        self.slide() == Slide::Sums
    }

    /// Whether two cuts are not enough, so that it needs all of the samples in order.
    pub(super) fn needs_order(self) -> bool {
        self.clip.is_some() || self.finish == Finish::Mad
    }

    /// Whether it is the mean of what lies between two cuts that depend on the count alone.
    pub(super) fn is_mean_between_cuts(self) -> bool {
        !self.needs_order() && self.finish != Finish::Linear
    }

    /// Checks the statistic for a stack, or a window, of `size` samples. Nothing is cut from none.
    pub(super) fn check(self, size: usize) -> Result<()> {
        for fraction in self.trim.fractions {
            if !(0.0..1.0).contains(&fraction) {
                return Err(Error::invalid("a fraction to trim", fraction, "from 0 to below 1"));
            }
        }
        if let Some(q) = self.quantile.filter(|q| !(0.0..=1.0).contains(q)) {
            return Err(Error::invalid("the quantile", q, "from 0 to 1"));
        }
        self.clip.map_or(Ok(()), Clip::check)?;
        if size > 0 && self.low_and_kept(size).1 == 0 {
            let [low, high] = self.trim.cuts(size);
            return Err(if self.finish == Finish::Rank {
                Error::invalid("the rank", low, format!("below the number of samples, {size}"))
            } else {
                Error::NothingKept { low, high, samples: size }
            });
        }
        Ok(())
    }

    /// [`check`](Self::check), for a window.
    pub(super) fn check_unclipped(self, size: usize) -> Result<()> {
        if self.clip.is_some() {
            let allowed = "one that does not clip: only stacks, segments and groups are clipped";
            return Err(Error::invalid("the statistic of a window", "sigma clipping", allowed));
        }
        self.check(size)
    }
}
