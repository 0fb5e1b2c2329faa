//! The reductions, and the types that they take.

use super::rule::Rule;
use crate::element::Element;

mod sealed {
    pub trait Sealed {
        const RULE: super::Rule;
    }
}

/// `f32`, `i32` or `u32`. This trait is sealed.
pub trait Number: Element + sealed::Sealed {}

/// A reduction of values of type `T`: [`Sum`], [`Mean`], [`Min`] or [`Max`]. This trait is sealed.
pub trait Reduction<T>: sealed::Sealed + Send + Sync {
    /// `f32` for a mean, and `T` otherwise.
    type Output: Number;
}

/// The exact sum of floats, rounded once to nearest-even, or the wrapping sum of integers.
///
/// A NaN term, or both infinities, gives NaN. A target keeps its bits if its terms total exactly zero.
#[derive(Clone, Copy, Debug)]
pub enum Sum {}

/// The exact sum over the count, rounded once to `f32`. Earlier results are overwritten.
#[derive(Clone, Copy, Debug)]
pub enum Mean {}

/// The least value. `-0` is below `+0`, and any NaN gives NaN.
#[derive(Clone, Copy, Debug)]
pub enum Min {}

/// The greatest value. `+0` is above `-0`, and any NaN gives NaN.
#[derive(Clone, Copy, Debug)]
pub enum Max {}

/// How many updates a target has, or how long a segment is. It takes no values.
#[derive(Clone, Copy, Debug)]
pub enum Count {}

macro_rules! rules {
    ($($type:ty: $rule:expr,)*) => {$(
        impl sealed::Sealed for $type {
            const RULE: Rule = $rule;
        }
    )*};
}

rules! {
    u32: Rule::NONE,
    i32: Rule::SIGNED,
    f32: Rule::FLOAT,
    Sum: Rule::NONE,
    Mean: Rule::MEAN.with(Rule::FRESH),
    Min: Rule::MIN,
    Max: Rule::MAX,
}

impl Number for u32 {}
impl Number for i32 {}
impl Number for f32 {}

impl<T: Number> Reduction<T> for Sum {
    type Output = T;
}

impl<T: Number> Reduction<T> for Mean {
    type Output = f32;
}

impl<T: Number> Reduction<T> for Min {
    type Output = T;
}

impl<T: Number> Reduction<T> for Max {
    type Output = T;
}

pub(super) fn rule<T: Number, R: Reduction<T>>() -> Rule {
    T::RULE.with(R::RULE)
}
