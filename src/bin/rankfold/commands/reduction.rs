//! What `index-sum` and `segments` share: the `--op` flag, and the types that it runs on.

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
pub trait Value: rankfold::sum::Number + crate::array::Scalar {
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
