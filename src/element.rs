//! The types that a GPU array can hold, and the one description of them that planners use.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use half::{bf16, f16};

pub(crate) use crate::shader::codes::Kind;

/// A number type that a [`GpuArray`](crate::GpuArray) can hold. This trait is sealed.
pub trait Element: bytemuck::Pod + fmt::Debug + Send + Sync + sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        const ELEMENT_KIND: super::Kind;
    }
}

macro_rules! elements {
    ($($kind:ident: $($type:ty),*;)*) => {$($(
        impl Element for $type {}
        impl sealed::Sealed for $type {
            const ELEMENT_KIND: Kind = Kind::$kind;
        }
    )*)*};
}

elements! {
    Unsigned: u8, u16, u32, u64;
    Signed: i8, i16, i32, i64;
    Float: f16, f32, f64;
    BrainFloat: bf16;
}

/// Lets these elements into an operation. A trait on [`Element`] is sealed with it.
macro_rules! implement {
    ($trait:ident: $($type:ty),*) => { $(impl $trait for $type {})* };
}
pub(crate) use implement;

/// A type that can be summed or averaged: `f16`, `bf16`, `f32`, `f64`, or an integer of 8 to 64 bits.
/// This trait is sealed.
pub trait Value: Element {
    /// The type of a sum, unless another is named: `f64` for `f64`, `f32` for other floats, and `i64`
    /// or `u64` for integers.
    type Sum: Value;
    /// The type of a mean or a statistic, unless another is named: `f64` for `f64` and for integers of
    /// 32 or 64 bits, and else `f32`. Samples are also scaled in it.
    type Mean: Rounded<Self> + Into<f64>;
}

macro_rules! values {
    ($($($type:ty),* => $sum:ty, $mean:ty;)*) => {$($(
        impl Value for $type {
            type Sum = $sum;
            type Mean = $mean;
        }
    )*)*};
}

values! {
    u8, u16 => u64, f32;
    u32, u64 => u64, f64;
    i8, i16 => i64, f32;
    i32, i64 => i64, f64;
    f16, bf16, f32 => f32, f32;
    f64 => f64, f64;
}

/// A type for a mean, a statistic, a minimum or a maximum of values of type `T`: `f32`, `f64` or `T`
/// itself. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "such a result of `{T}` can be `f32`, `f64` or `{T}`, not `{Self}`"
)]
pub trait Rounded<T>: Value {}

impl<T: Value> Rounded<T> for f32 {}
impl<T: Value> Rounded<T> for f64 {}

macro_rules! rounded_to_themselves {
    ($($type:ty),*) => { $(impl Rounded<$type> for $type {})* };
}

rounded_to_themselves!(u8, u16, u32, u64, i8, i16, i32, i64, f16, bf16);

/// An element as `wgsl/lib/elements.wgsl` holds it: its bits at the top of 64.
pub(crate) fn raw<T: Element>(element: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[8 - size_of::<T>()..].copy_from_slice(bytemuck::bytes_of(&element));
    u64::from_le_bytes(bytes)
}

pub(crate) fn from_raw<T: Element>(raw: u64) -> T {
    bytemuck::pod_read_unaligned(&raw.to_le_bytes()[8 - size_of::<T>()..])
}

/// The sign of a [`raw`] element.
pub(crate) const SIGN: u64 = 1 << 63;

/// An element type as plain data, so that planning needs no generics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub kind: Kind,
    pub bytes: usize,
}

impl Format {
    pub(crate) const U32: Self = Self::of::<u32>();
    pub(crate) const F32: Self = Self::of::<f32>();
    pub(crate) const F64: Self = Self::of::<f64>();

    pub(crate) const fn of<T: Element>() -> Self {
        Self { kind: T::ELEMENT_KIND, bytes: size_of::<T>() }
    }

    pub(crate) const fn bits(self) -> u32 {
        8 * self.bytes as u32
    }

    pub(crate) fn is_float(self) -> bool {
        self.exponent_bits() > 0
    }

    /// 0 for integers.
    pub(crate) fn exponent_bits(self) -> u32 {
        match (self.kind, self.bytes) {
            (Kind::Unsigned | Kind::Signed, _) => 0,
            (Kind::Float, 2) => 5,
            (Kind::Float, 8) => 11,
            (Kind::Float | Kind::BrainFloat, _) => 8,
        }
    }

    /// The powers of two that its bits can weigh.
    pub(crate) fn weights(self) -> Range<i32> {
        let (bits, exponent_bits) = (self.bits() as i32, self.exponent_bits() as i32);
        let end = (1 << exponent_bits) / 2;
        if self.is_float() { 3 - end - (bits - exponent_bits)..end } else { 0..bits }
    }

    /// The bytes of a [`raw`] element.
    pub(crate) fn bytes_of(self, raw: u64) -> Vec<u8> {
        raw.to_le_bytes()[8 - self.bytes..].to_vec()
    }

    /// The least and the greatest value, [`raw`].
    pub(crate) fn ends(self) -> [u64; 2] {
        let infinity = SIGN - (SIGN >> self.exponent_bits());
        self.integers().map_or([SIGN | infinity, infinity], |all| {
            [all.start(), all.end()].map(|&end| (end as u64) << (64 - self.bits()))
        })
    }

    /// What stands for no result, [`raw`]: NaN, or 0 for integers.
    pub(crate) fn nan(self) -> u64 {
        if self.is_float() { SIGN - (SIGN >> (self.exponent_bits() + 1)) } else { 0 }
    }

    /// The values of an integer type.
    pub(crate) fn integers(self) -> Option<RangeInclusive<i128>> {
        let values = 1 << self.bits();
        match self.kind {
            Kind::Unsigned => Some(0..=values - 1),
            Kind::Signed => Some(-values / 2..=values / 2 - 1),
            Kind::Float | Kind::BrainFloat => None,
        }
    }
}

/// The type's name in Rust.
impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.kind {
            Kind::Unsigned => "u",
            Kind::Signed => "i",
            Kind::Float => "f",
            Kind::BrainFloat => "bf",
        };
        write!(formatter, "{letter}{}", self.bits())
    }
}
