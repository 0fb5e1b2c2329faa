//! The types that can be sorted, or carried along.

use half::{bf16, f16};

use crate::element::{Element, implement};

/// A type that can be sorted, on every device: `f16`, `bf16`, `f32`, `f64`, or an integer of 8 to 64 bits.
/// This trait is sealed.
pub trait Key: Element {}

/// `u32` or `u64`: a key that can be sorted by its low bits alone. This trait is sealed.
pub trait UnsignedKey: Key {}

/// A 32-bit value that moves with its key: `u32`, `i32` or `f32`. This trait is sealed.
pub trait Payload: Element {}

implement!(Key: u8, i8, u16, i16, f16, bf16, u32, i32, f32, u64, i64, f64);
implement!(UnsignedKey: u32, u64);
implement!(Payload: u32, i32, f32);
