//! The types of sample.

use crate::element::{Element, implement};

/// A type of sample: `u8`, `u16`, `i16` or `f32`. This trait is sealed.
pub trait Sample: Element {}

implement!(Sample: u8, u16, i16, f32);
