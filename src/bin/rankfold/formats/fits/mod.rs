//! FITS images and cubes.

mod carried;
mod header;
mod read;
mod write;

pub use carried::{record_stack, remove_axis};
pub use header::Card;
pub use read::open;
pub use write::write;

use crate::array::{Dtype, Kind};

/// The BZERO under which an integer type is stored, where FITS has only the other signedness.
fn zero_of(dtype: Dtype) -> Option<i128> {
    match (dtype.kind(), dtype.size()) {
        (Kind::Signed, 1) => Some(-128),
        (Kind::Unsigned, size @ 2..) => Some(1 << (8 * size - 1)),
        _ => None,
    }
}
