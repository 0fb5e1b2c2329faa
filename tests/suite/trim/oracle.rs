//! Pads, sorts and averages, in the plainest way. The benchmark checks its results with this too.

use rankfold::{Edge, Element, Statistic, Trim};

use crate::exact::{self, Layout, bits_of};

#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Counts(usize, usize),
    Fractions(f64, f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Average {
    Trimmed(Cut),
    Winsorized(Cut),
    Median,
    Clipped(f64, f64),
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
            Average::Clipped(low, high) => Self::sigma_clip(low, high),
        }
    }
}

/// The values whose mean is the result, in order, and the count to report.
#[derive(Debug, PartialEq)]
pub struct Expected<T> {
    averaged: Vec<T>,
    pub count: usize,
}

impl Average {
    pub fn of<T: Element>(self, samples: &[Option<T>], min_count: Option<usize>) -> Expected<T> {
        let layout = Layout::of::<T>();
        let mut sorted = Vec::from_iter(
            samples.iter().flatten().copied().filter(|&x| !layout.is_nan(bits_of(x))),
        );
        sorted.sort_by_cached_key(|&x| layout.rank(bits_of(x)));
        let present = sorted.len();
        let share = |fraction: f64| (fraction * present as f64).floor() as usize;
        let (low, high) = match self {
            Self::Trimmed(cut) | Self::Winsorized(cut) => match cut {
                Cut::Counts(low, high) => (low, high),
                Cut::Fractions(low, high) => (share(low), share(high)),
            },
            Self::Median => (present.saturating_sub(1) / 2, present.saturating_sub(1) / 2),
            Self::Clipped(..) => (0, 0),
        };
        if present < min_count.unwrap_or(samples.len()) || low + high >= present {
            return Expected { averaged: vec![], count: 0 };
        }
        let kept = &sorted[low..present - high];
        let averaged = match self {
            Self::Winsorized(_) => {
                (0..present).map(|at| sorted[at.clamp(low, present - high - 1)]).collect()
            }
            Self::Clipped(low, high) => clipped(kept, low, high),
            _ => kept.to_vec(),
        };
        let count = if matches!(self, Self::Median) { present } else { averaged.len() };
        Expected { averaged, count }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn clipped<T: Element>(sorted: &[T], low: f64, high: f64) -> Vec<T> {
    // An `f64` cannot tell 64-bit integers apart, but can their distances from one of them.
    let layout = Layout::of::<T>();
    let rank = |x: T| layout.rank(bits_of(x));
    let place = |&x: &T| match layout.is_float() {
        true => exact::nearest(&exact::total(&[x]), 1),
        false => (rank(x) - rank(sorted[sorted.len() / 2])) as f64,
    };
    let places = Vec::from_iter(sorted.iter().map(place));
    let mut left: Vec<f64> = places.iter().copied().filter(|x| x.is_finite()).collect();
    let mut bounds = 0.0..=0.0;
    for _ in 0..5 {
        if left.is_empty() {
            return vec![];
        }
        let median = (left[(left.len() - 1) / 2] + left[left.len() / 2]) / 2.0;
        let centre = mean(&left);
        let deviation = mean(&left.iter().map(|x| (x - centre).powi(2)).collect::<Vec<_>>()).sqrt();
        bounds = median - low * deviation..=median + high * deviation;
        left.retain(|x| bounds.contains(x));
    }
    sorted.iter().zip(places).filter(|(_, place)| bounds.contains(place)).map(|(&x, _)| x).collect()
}

impl<T: Element> Expected<T> {
    /// A result must be the exact mean, rounded once.
    pub fn accepts<O: Element>(&self, result: O) -> Result<(), String> {
        let mean: O = exact::nearest(&exact::total(&self.averaged), self.averaged.len() as u64);
        let is_right = bits_of(result) == bits_of(mean);
        if is_right {
            Ok(())
        } else {
            Err(format!("{result:?}, not {mean:?} (count {})", self.count))
        }
    }
}

/// The samples of line `line` of an `[outer, len, inner]` array.
pub fn line<T: Element>(samples: &[T], [_, len, inner]: [usize; 3], line: usize) -> Vec<Option<T>> {
    (0..len).map(|step| Some(samples[(line / inner * len + step) * inner + line % inner])).collect()
}

/// A window of `size` whose first sample is `before` its result, down and across.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub size: [usize; 2],
    pub before: [usize; 2],
    pub edge: Edge,
}

impl Window {
    pub fn trailing(len: usize, edge: Edge) -> Self {
        Self { size: [1, len], before: [0, len - 1], edge }
    }

    pub fn centered(size: [usize; 2], edge: Edge) -> Self {
        Self { size, before: size.map(|side| side / 2), edge }
    }

    /// The window of result `index` of a `[height, width, channels]` array.
    pub fn at<T: Element>(
        self,
        samples: &[T],
        dimensions: [usize; 3],
        index: usize,
    ) -> Vec<Option<T>> {
        let [height, width, channels] = dimensions;
        let padded = |axis: usize, centre: usize, len: usize| -> Vec<Option<usize>> {
            let first = centre as i64 - self.before[axis] as i64;
            (first..).take(self.size[axis]).map(|at| self.position(at, len as i64)).collect()
        };
        let (rows, columns) = (
            padded(0, index / channels / width, height),
            padded(1, index / channels % width, width),
        );
        let fill = if let Edge::Constant(value) = self.edge {
            Some(exact::nearest(&exact::total(&[value]), 1))
        } else {
            None
        };
        let sample =
            |(y, x): (usize, usize)| Some(samples[(y * width + x) * channels + index % channels]);
        rows.iter().flat_map(|y| columns.iter().map(|&x| y.zip(x).map_or(fill, sample))).collect()
    }

    fn position(self, mut at: i64, len: i64) -> Option<usize> {
        while !(0..len).contains(&at) {
            at = match self.edge {
                Edge::Symmetric => {
                    if at < 0 {
                        -1 - at
                    } else {
                        2 * len - 1 - at
                    }
                }
                Edge::Mirror if len > 1 => {
                    if at < 0 {
                        -at
                    } else {
                        2 * len - 2 - at
                    }
                }
                Edge::Mirror | Edge::Nearest => at.clamp(0, len - 1),
                Edge::Wrap => at.rem_euclid(len),
                _ => return None,
            };
        }
        Some(at as usize)
    }
}
