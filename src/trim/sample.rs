//! The types of sample.

use crate::element::{Element, implement};

/// `u8`, `u16`, `i16` or `f32`: what the 32-bit forms, such as [`Stack`](crate::Stack), take. This
/// trait is sealed.
pub trait Sample: Element {}

implement!(Sample: u8, u16, i16, f32);
