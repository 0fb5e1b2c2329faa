//! What to compute from a set of samples.

use super::Clip;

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

    pub(super) fn cuts(self, present: usize) -> [usize; 2] {
        [0, 1].map(|end| self.counts[end] + (self.fractions[end] * present as f64) as usize)
    }
}

/// What a quantile takes where its position, `(present - 1) * q`, falls between two samples. The names
/// are numpy's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuantileMethod {
    /// The point that far between them. Between a finite sample and an infinity, that is the infinity.
    #[default]
    Linear,
    /// The lower one.
    Lower,
    /// The higher one.
    Higher,
    /// The nearer one, or halfway the one at the even position.
    Nearest,
    /// Their mean.
    Midpoint,
}

/// A robust statistic of the samples that are present. A [`Trim`] converts into a trimmed mean, and a
/// [`Clip`] into a clipped one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Statistic {
    /// The mean of what the trim leaves.
    TrimmedMean(Trim),
    /// The mean with each cut sample counted as the nearest kept one.
    WinsorizedMean(Trim),
    /// The middle sample, or the mean of the middle two.
    Median,
    /// [`ClippedMean`](Self::ClippedMean) with astropy's defaults. Make one with
    /// [`sigma_clip`](Self::sigma_clip).
    #[non_exhaustive]
    SigmaClippedMean {
        /// How many standard deviations below the median a sample may lie; astropy's default is 3.
        low: f64,
        /// How many above.
        high: f64,
    },
    /// The mean of what clipping leaves. Windows do not take it.
    ClippedMean(Clip),
    /// The quantile at this fraction, from 0 to 1.
    Quantile(f64, QuantileMethod),
    /// The sample that has this many before it in order, so 0 is the smallest: ndimage's `rank_filter`.
    Rank(usize),
    /// The median of the distances from the exact median, unscaled.
    Mad,
}

impl From<Trim> for Statistic {
    fn from(trim: Trim) -> Self {
        Self::TrimmedMean(trim)
    }
}

impl From<Clip> for Statistic {
    fn from(clip: Clip) -> Self {
        Self::ClippedMean(clip)
    }
}

impl Statistic {
    /// The mean of the samples within `low` standard deviations below the median and `high` above.
    pub const fn sigma_clip(low: f64, high: f64) -> Self {
        Self::SigmaClippedMean { low, high }
    }

    /// The linear quantile at `q`, which is numpy's default.
    pub const fn quantile(q: f64) -> Self {
        Self::Quantile(q, QuantileMethod::Linear)
    }
}
