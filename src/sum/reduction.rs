//! The reductions, and the types that they take and give.

use half::{bf16, f16};

use crate::element::{Element, Rounded, Value, implement};
use crate::shader::codes::Op;

pub(super) mod sealed {
    pub trait Operator {
        const REDUCTION_OP: super::Op;
    }
}

/// `f32`, `i32` or `u32`: what the 32-bit forms, such as [`IndexSum`](crate::IndexSum), take. This trait is
/// sealed.
pub trait Number: Element {}

implement!(Number: u32, i32, f32);

/// The 32-bit form of [`Sum`], [`Mean`], [`Min`] or [`Max`], on values of type `T`. This trait is sealed.
pub trait Reduction<T>: sealed::Operator + Send + Sync {
    /// `f32` for a mean, and `T` otherwise.
    type Output: Number;
}

/// A reduction that can give results of type `O` from values of type `T`. This trait is sealed.
///
/// | Reduction | `O` |
/// |---|---|
/// | [`Sum`] | `f32` or `f64` for floats; `i64` for signed integers, and `u64` for unsigned |
/// | [`Mean`] | `f32` or `f64` |
/// | [`Min`], [`Max`] | `f32`, `f64` or `T` |
/// | [`ArgMin`], [`ArgMax`], [`Count`] | `u32` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot give `{O}` from `{T}`",
    note = "a sum of floats is `f32` or `f64`, one of integers `i64` or `u64`, and a mean `f32` or `f64`"
)]
pub trait Gives<T, O>: sealed::Operator + Send + Sync + sealed_types::Pair<T, O> {}

mod sealed_types {
    pub trait Pair<T, O> {}
}

impl<T, O, R: sealed::Operator + Send + Sync + sealed_types::Pair<T, O>> Gives<T, O> for R {}

/// The exact sum of floats, rounded once to nearest-even, or the wrapping sum of integers.
///
/// A NaN term, or both infinities, gives NaN. A target keeps its bits if its terms total exactly zero.
#[derive(Clone, Copy, Debug)]
pub enum Sum {}

/// The exact sum over the count, rounded once. Earlier results are overwritten.
#[derive(Clone, Copy, Debug)]
pub enum Mean {}

/// The least value. `-0` is below `+0`, and any NaN gives NaN.
#[derive(Clone, Copy, Debug)]
pub enum Min {}

/// The greatest value. `+0` is above `-0`, and any NaN gives NaN.
#[derive(Clone, Copy, Debug)]
pub enum Max {}

/// The position of the value that [`Min`] gives: the lowest of any that tie, and `u32::MAX` for none. Earlier
/// results are overwritten.
#[derive(Clone, Copy, Debug)]
pub enum ArgMin {}

/// As [`ArgMin`], for [`Max`].
#[derive(Clone, Copy, Debug)]
pub enum ArgMax {}

/// How many updates a target has, or how long a segment is.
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

reductions!(Sum -> T, Mean -> f32, Min -> T, Max -> T, ArgMin, ArgMax, Count);

macro_rules! gives {
    ($($name:ident <$($generic:ident: $bound:path),*> $value:ty => $output:ty;)*) => {
        $(impl<$($generic: $bound),*> sealed_types::Pair<$value, $output> for $name {})*
    };
    (sums of $($value:ty),* => $output:ty) => { $(gives!(Sum<> $value => $output;);)* };
}

gives!(sums of f16, bf16, f32, f64 => f32);
gives!(sums of f16, bf16, f32, f64 => f64);
gives!(sums of i8, i16, i32, i64 => i64);
gives!(sums of u8, u16, u32, u64 => u64);
gives! {
    Mean<T: Value> T => f32;
    Mean<T: Value> T => f64;
    Min<T: Value, O: Rounded<T>> T => O;
    Max<T: Value, O: Rounded<T>> T => O;
    ArgMin<T: Value> T => u32;
    ArgMax<T: Value> T => u32;
    Count<T: Value> T => u32;
}
