//! What `index-sum` and `segments` share: the `--op` flag, and the types that it runs on.

use crate::array::{Exact, Kind, Scalar};
use crate::terminal;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Op {
    /// Exact and rounded once for floats; integers wrap
    #[default]
    Sum,
    /// Exact and rounded once to f32; NaN where there is nothing
    Mean,
    /// The least value
    Min,
    /// The greatest value
    Max,
    /// How many values there are
    Count,
}

/// A type that the reductions take.
pub trait Value: rankfold::sum::Number + Scalar {
    /// The maximum of nothing.
    const LEAST: Self;
    /// The minimum of nothing.
    const GREATEST: Self;
}

impl Value for u32 {
    const LEAST: Self = Self::MIN;
    const GREATEST: Self = Self::MAX;
}

impl Value for i32 {
    const LEAST: Self = Self::MIN;
    const GREATEST: Self = Self::MAX;
}

impl Value for f32 {
    const LEAST: Self = Self::NEG_INFINITY;
    const GREATEST: Self = Self::INFINITY;
}

/// Says so if an integer sum has wrapped. `terms` are the rows that were added, each with the number
/// of its row of `sums`.
pub fn notice_wrapping<'a, S: Scalar, T: Scalar>(
    sums: &[S],
    terms: impl Iterator<Item = (usize, &'a [T])>,
) {
    if T::KIND == Kind::Float {
        return;
    }
    // What is left of a sum without its terms is where it started, which is in range unless it wrapped.
    let mut starts = Vec::from_iter(sums.iter().map(|sum| i64::nearest(sum.exact())));
    for (target, row) in terms {
        for (start, term) in starts.iter_mut().skip(target.saturating_mul(row.len())).zip(row) {
            *start = start.wrapping_sub(i64::nearest(term.exact()));
        }
    }
    let fits = |start: i64| i64::nearest(S::nearest(Exact::Integer(start.into())).exact()) == start;
    if let Some(position) = starts.into_iter().position(|start| !fits(start)) {
        terminal::notice(format_args!(
            "some sums do not fit {} and have wrapped around, first element {position}; store the values as floats to avoid that",
            S::DTYPE.name()
        ));
    }
}
