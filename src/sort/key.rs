//! The types that can be sorted, or carried along.

use crate::element::{Element, implement};

/// A type that can be sorted: `u32`, `i32`, `f32`, `u64`, `i64` or `f64`, on every device.
/// This trait is sealed.
pub trait Key: Element {}

/// `u32` or `u64`: a key that can be sorted by its low bits alone. This trait is sealed.
pub trait UnsignedKey: Key {}

/// A 32-bit value that moves with its key: `u32`, `i32` or `f32`. This trait is sealed.
pub trait Payload: Element {}

implement!(Key: u32, i32, f32, u64, i64, f64);
implement!(UnsignedKey: u32, u64);
implement!(Payload: u32, i32, f32);
