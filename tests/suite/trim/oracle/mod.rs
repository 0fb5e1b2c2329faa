//! Pads, sorts and averages, in the plainest way. The benchmark checks its results with this too.

mod clipping;
mod sets;
mod value;

pub use clipping::Clipping;
use rankfold::{Element, Statistic, Trim};
pub use sets::{Neighbourhood, Window, line};
use value::{Value, deviation, mad, median, units};

use crate::exact::{self, Layout, bits_of};

#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Counts(usize, usize),
    Fractions(f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Linear,
    Lower,
    Higher,
    Nearest,
    Midpoint,
}

#[derive(Clone, Copy, Debug)]
pub enum Average {
    Trimmed(Cut),
    Winsorized(Cut),
    Median,
    Clipped(Clipping),
    Quantile(f64, Method),
    Rank(usize),
    Mad,
}

impl From<Average> for Statistic {
    fn from(average: Average) -> Self {
        let trim = |cut| match cut {
            Cut::Counts(low, high) => Trim::counts(low, high),
            Cut::Fractions(low, high) => Trim::fractions(low, high),
        };
        match average {
            Average::Trimmed(cut) => Self::TrimmedMean(trim(cut)),
            Average::Winsorized(cut) => Self::WinsorizedMean(trim(cut)),
            Average::Median => Self::Median,
            Average::Clipped(it) if it == Clipping::new(it.sigmas[0], it.sigmas[1]) => {
                Self::sigma_clip(it.sigmas[0], it.sigmas[1])
            }
            #[cfg(released_library)]
            _ => unreachable!("the release lacks it"),
            #[cfg(not(released_library))]
            Average::Clipped(clipping) => rankfold::Clip::from(clipping).into(),
            #[cfg(not(released_library))]
            Average::Quantile(q, method) => {
                use rankfold::QuantileMethod::{Higher, Linear, Lower, Midpoint, Nearest};
                Self::Quantile(q, [Linear, Lower, Higher, Nearest, Midpoint][method as usize])
            }
            #[cfg(not(released_library))]
            Average::Rank(rank) => Self::Rank(rank),
            #[cfg(not(released_library))]
            Average::Mad => Self::Mad,
        }
    }
}

/// What a statistic makes of one set of samples.
#[derive(Debug)]
pub struct Expected {
    statistic: Value,
    pub count: usize,
    /// The bits of those that are kept, in order.
    kept: Vec<u64>,
    layout: Layout,
    bounds: Option<[Value; 2]>,
    /// A sample lies so near a bound that it may fall on either side, so that any result will do.
    pub is_doubtful: bool,
}

impl Average {
    pub const fn clipped(low: f64, high: f64) -> Self {
        Self::Clipped(Clipping::new(low, high))
    }

    pub fn of<T: Element>(self, samples: &[Option<T>], min_count: Option<usize>) -> Expected {
        self.weighted(samples, min_count, None)
    }

    /// How many of the samples that are present lie below and above those that it takes.
    fn cuts(self, present: usize) -> (usize, usize) {
        let (share, last) =
            (|fraction| (fraction * present as f64) as usize, present.saturating_sub(1));
        match self {
            Self::Trimmed(cut) | Self::Winsorized(cut) => match cut {
                Cut::Counts(low, high) => (low, high),
                Cut::Fractions(low, high) => (share(low), share(high)),
            },
            Self::Median => (last / 2, last / 2),
            Self::Clipped(_) | Self::Mad => (0, 0),
            Self::Rank(rank) => (rank, last.saturating_sub(rank)),
            Self::Quantile(q, method) => {
                let position = last as f64 * q;
                let [low, high] = match method {
                    Method::Linear | Method::Midpoint => [position.floor(), position.ceil()],
                    Method::Lower => [position.floor(); 2],
                    Method::Higher => [position.ceil(); 2],
                    Method::Nearest => [position.round_ties_even(); 2],
                };
                (low as usize, last - high as usize)
            }
        }
    }

    pub fn weighted<T: Element>(
        self,
        samples: &[Option<T>],
        min_count: Option<usize>,
        weights: Option<&[f64]>,
    ) -> Expected {
        let layout = Layout::of::<T>();
        let with_frames = samples.iter().enumerate().filter_map(|(frame, &x)| Some((x?, frame)));
        let mut in_order = Vec::from_iter(with_frames.filter(|&(x, _)| !layout.is_nan(bits_of(x))));
        let minus_zero = if layout.is_float() { -1 } else { 0 };
        in_order.sort_by_cached_key(|&(x, _)| {
            Some(layout.rank(bits_of(x))).filter(|&rank| rank != minus_zero).unwrap_or(0)
        });
        let (sorted, frames): (Vec<T>, Vec<usize>) = in_order.into_iter().unzip();
        let totals = |samples: &[T]| Vec::from_iter(samples.iter().map(|&x| exact::total(&[x])));

        let (present, (low, high)) = (sorted.len(), self.cuts(sorted.len()));
        let mut expected = Expected {
            statistic: Value::NAN,
            count: 0,
            kept: vec![],
            layout,
            bounds: None,
            is_doubtful: false,
        };
        if present < min_count.unwrap_or(samples.len()) || low.saturating_add(high) >= present {
            return expected;
        }
        let mut taken = low..present - high;
        if let Self::Clipped(clipping) = self {
            (taken, expected.bounds, expected.is_doubtful) = clipping.of(&totals(&sorted));
        }
        let is_winsorized = matches!(self, Self::Winsorized(_));
        let averaged = if is_winsorized { 0..present } else { taken.clone() };
        let terms =
            Vec::from_iter(averaged.clone().map(|at| sorted[at.clamp(taken.start, taken.end - 1)]));
        expected.statistic = match (self, weights) {
            (Self::Mad, _) => mad(&totals(&sorted)),
            (Self::Quantile(q, Method::Linear), _) if terms.len() == 2 => {
                value::between(&totals(&terms), ((present - 1) as f64 * q).fract())
            }
            (_, Some(weights)) => {
                let weights =
                    frames[averaged].iter().map(|&frame| units(&exact::total(&[weights[frame]])));
                value::weighted_mean(totals(&terms).into_iter().zip(weights))
            }
            _ => Value::ratio(exact::total(&terms), terms.len()),
        };
        let is_mean = matches!(self, Self::Trimmed(_) | Self::Winsorized(_) | Self::Clipped(_));
        expected.count = if expected.statistic.has_no_divisor() {
            0
        } else if is_mean {
            terms.len()
        } else {
            present
        };
        expected.kept =
            (if is_mean { &sorted[taken] } else { &sorted }).iter().map(|&x| bits_of(x)).collect();
        expected
    }
}

impl Expected {
    pub fn accepts<O: Element>(&self, result: O) -> Result<(), String> {
        self.accepts_measure(0, result)
    }

    /// The measures are numbered in the order of the library's.
    pub fn accepts_measure<O: Element>(&self, measure: usize, result: O) -> Result<(), String> {
        let kept = || Vec::from_iter(self.kept.iter().map(|&bits| self.layout.total([bits])));
        let end = |at: usize| Value::ratio(self.layout.total([self.kept[at]]), 1);
        let value = match (measure, &self.bounds) {
            _ if self.is_doubtful => return Ok(()),
            (0, _) => self.statistic.clone(),
            _ if self.kept.is_empty() => Value::NAN,
            (1, _) => median(&kept()),
            (2, _) => deviation(&kept()),
            (_, Some(bounds)) => bounds[measure - 3].clone(),
            (3, None) => end(0),
            (_, None) => end(self.kept.len() - 1),
        };
        value.accepts(result).map_err(|difference| format!("{difference} (count {})", self.count))
    }
}
