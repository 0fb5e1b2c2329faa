//! The types that can be sorted, or carried along.

use crate::element::Element;
use crate::passes::order::Order;

/// A type that can be sorted: `u32`, `i32`, `f32`, `u64`, `i64` or `f64`, on every device.
/// This trait is sealed.
pub trait Key: Element + sealed::Key {}

/// `u32` or `u64`: a key that can be sorted by its low bits alone. This trait is sealed.
pub trait UnsignedKey: Key + sealed::Unsigned {}

/// A 32-bit value that moves with its key: `u32`, `i32` or `f32`. This trait is sealed.
pub trait Payload: Element + sealed::Payload {}

mod sealed {
    pub trait Key {
        const SIGNED: bool;
        const FLOAT: bool;
    }
    pub trait Unsigned {}
    pub trait Payload {}
}

macro_rules! keys {
    ($($type:ty: signed $signed:literal, float $float:literal;)*) => {$(
        impl Key for $type {}
        impl sealed::Key for $type {
            const SIGNED: bool = $signed;
            const FLOAT: bool = $float;
        }
    )*};
}

macro_rules! mark {
    ($public:ident, $seal:ident: $($type:ty),*) => {$(
        impl $public for $type {}
        impl sealed::$seal for $type {}
    )*};
}

keys! {
    u32: signed false, float false;
    i32: signed true, float false;
    f32: signed true, float true;
    u64: signed false, float false;
    i64: signed true, float false;
    f64: signed true, float true;
}
mark!(UnsignedKey, Unsigned: u32, u64);
mark!(Payload, Payload: u32, i32, f32);

/// Rising, by every bit, with NaN last.
pub(super) fn natural_order<K: Key>() -> Order {
    let bits = 8 * size_of::<K>() as u32;
    Order { wide: bits == 64, float: K::FLOAT, signed: K::SIGNED, ..Order::unsigned(bits) }
}
