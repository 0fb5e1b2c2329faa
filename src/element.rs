//! The types that a GPU array can hold, and the one description of them that planners use.

use std::fmt;
use std::ops::RangeInclusive;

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
    Signed: i16, i32, i64;
    Float: f32, f64;
}

/// Lets these elements into an operation. A trait on [`Element`] is sealed with it.
macro_rules! implement {
    ($trait:ident: $($type:ty),*) => { $(impl $trait for $type {})* };
}
pub(crate) use implement;

/// An element type as plain data, so that planning needs no generics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub kind: Kind,
    pub bytes: usize,
}

impl Format {
    pub(crate) const U32: Self = Self::of::<u32>();
    pub(crate) const F32: Self = Self::of::<f32>();

    pub(crate) const fn of<T: Element>() -> Self {
        Self { kind: T::ELEMENT_KIND, bytes: size_of::<T>() }
    }

    pub(crate) const fn bits(self) -> u32 {
        8 * self.bytes as u32
    }

    pub(crate) fn is_float(self) -> bool {
        self.kind == Kind::Float
    }

    /// The values of an integer type.
    pub(crate) fn integers(self) -> Option<RangeInclusive<i128>> {
        let values = 1 << self.bits();
        match self.kind {
            Kind::Unsigned => Some(0..=values - 1),
            Kind::Signed => Some(-values / 2..=values / 2 - 1),
            Kind::Float => None,
        }
    }
}

/// The type's name in Rust.
impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.kind {
            Kind::Unsigned => 'u',
            Kind::Signed => 'i',
            Kind::Float => 'f',
        };
        write!(formatter, "{letter}{}", self.bits())
    }
}
