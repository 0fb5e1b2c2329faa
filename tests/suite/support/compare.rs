//! Comparisons by bits.

use std::fmt::Debug;

use rankfold::Element;

/// Names the first difference, rather than printing both arrays.
#[track_caller]
pub fn assert_same_bits<T: Element>(actual: &[T], expected: &[T], what: impl Debug) {
    assert_eq!(actual.len(), expected.len(), "the length of {what:?}");
    if bytemuck::cast_slice::<T, u8>(actual) == bytemuck::cast_slice::<T, u8>(expected) {
        return;
    }
    for (at, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let same = bytemuck::bytes_of(actual) == bytemuck::bytes_of(expected);
        assert!(same, "{what:?}: element {at} is {actual:?}, not {expected:?}");
    }
}

/// FNV-1a, to compare results between devices.
pub fn digest<T: Element>(values: &[T]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytemuck::cast_slice::<T, u8>(values).iter().fold(0xcbf2_9ce4_8422_2325, step)
}
