//! The types of sample.

use crate::element::Element;

/// A type of sample: `u8`, `u16`, `i16` or `f32`. This trait is sealed.
pub trait Sample: Element + sealed::Format {}

pub(super) mod sealed {
    pub trait Format {
        const NAME: &str;
        /// The least and greatest value of an integer type.
        const INTEGERS: Option<(i32, i32)>;
    }
}

macro_rules! samples {
    ($($type:ty: $integers:expr,)*) => {$(
        impl Sample for $type {}
        impl sealed::Format for $type {
            const NAME: &str = stringify!($type);
            const INTEGERS: Option<(i32, i32)> = $integers;
        }
    )*};
}

samples! {
    u8: Some((0, 255)),
    u16: Some((0, 65_535)),
    i16: Some((-32_768, 32_767)),
    f32: None,
}
