//! The reductions, and the types that they take.

use crate::element::{Element, implement};
use crate::shader::codes::Op;

pub(super) mod sealed {
    pub trait Operator {
        const REDUCTION_OP: super::Op;
    }
}

/// `f32`, `i32` or `u32`. This trait is sealed.
pub trait Number: Element {}

implement!(Number: u32, i32, f32);

/// A reduction of values of type `T`: [`Sum`], [`Mean`], [`Min`] or [`Max`]. This trait is sealed.
pub trait Reduction<T>: sealed::Operator + Send + Sync {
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

macro_rules! reductions {
    ($($name:ident $(-> $output:ty)?),*) => {$(
        impl sealed::Operator for $name {
            const REDUCTION_OP: Op = Op::$name;
        }

        $(impl<T: Number> Reduction<T> for $name {
            type Output = $output;
        })?
    )*};
}

reductions!(Sum -> T, Mean -> f32, Min -> T, Max -> T, Count);
