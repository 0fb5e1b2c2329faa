//! Pads, sorts and averages, in the plainest way. The benchmark checks its results with this too.

use rankfold::{Edge, Statistic, Trim};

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
#[derive(Debug, Default, PartialEq)]
pub struct Expected {
    averaged: Vec<f64>,
    pub count: usize,
}

impl Average {
    pub fn of(self, samples: &[f32], min_count: Option<usize>) -> Expected {
        let mut sorted: Vec<f64> =
            samples.iter().filter(|x| !x.is_nan()).map(|&x| x.into()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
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
            return Expected::default();
        }
        let kept = &sorted[low..present - high];
        let averaged = match self {
            Self::Winsorized(_) => {
                sorted.iter().map(|x| x.clamp(kept[0], kept[kept.len() - 1])).collect()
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

fn clipped(sorted: &[f64], low: f64, high: f64) -> Vec<f64> {
    let mut left: Vec<f64> = sorted.iter().copied().filter(|x| x.is_finite()).collect();
    let mut bounds = 0.0..=0.0;
    for _ in 0..5 {
        if left.is_empty() {
            return left;
        }
        let median = (left[(left.len() - 1) / 2] + left[left.len() / 2]) / 2.0;
        let centre = mean(&left);
        let deviation = mean(&left.iter().map(|x| (x - centre).powi(2)).collect::<Vec<_>>()).sqrt();
        bounds = median - low * deviation..=median + high * deviation;
        left.retain(|x| bounds.contains(x));
    }
    sorted.iter().copied().filter(|x| bounds.contains(x)).collect()
}

impl Expected {
    /// Checks a result against the promised accuracy, which for integer samples is `exact`.
    pub fn accepts(&self, result: f32, exact: bool) -> Result<(), String> {
        let mean = mean(&self.averaged);
        let right = if mean.is_nan() {
            result.to_bits() == 0x7fc0_0000
        } else if exact || mean.is_infinite() {
            result.to_bits() == (mean as f32 + 0.0).to_bits()
        } else {
            let size =
                self.averaged.iter().map(|x| x.abs()).sum::<f64>() / self.averaged.len() as f64;
            let range = self.averaged[0]..=self.averaged[self.averaged.len() - 1];
            let error = (f64::from(result) - mean).abs();
            range.contains(&result.into()) && error <= size * 2f64.powi(-20) + 2f64.powi(-126)
        };
        if right { Ok(()) } else { Err(format!("{result:e}, not {mean:e} (count {})", self.count)) }
    }
}

/// The samples of line `line` of an `[outer, len, inner]` array.
pub fn line<T: Copy + Into<f32>>(
    samples: &[T],
    [_, len, inner]: [usize; 3],
    line: usize,
) -> Vec<f32> {
    (0..len)
        .map(|step| samples[(line / inner * len + step) * inner + line % inner].into())
        .collect()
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
    pub fn at<T: Copy + Into<f32>>(
        self,
        samples: &[T],
        dimensions: [usize; 3],
        index: usize,
    ) -> Vec<f32> {
        let [height, width, channels] = dimensions;
        let padded = |axis: usize, centre: usize, len: usize| -> Vec<Option<usize>> {
            let first = centre as i64 - self.before[axis] as i64;
            (first..).take(self.size[axis]).map(|at| self.position(at, len as i64)).collect()
        };
        let (rows, columns) = (
            padded(0, index / channels / width, height),
            padded(1, index / channels % width, width),
        );
        let fill = if let Edge::Constant(value) = self.edge { value } else { f32::NAN };
        let sample =
            |(y, x): (usize, usize)| samples[(y * width + x) * channels + index % channels].into();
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
