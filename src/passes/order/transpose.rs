//! Turns any axis into rows, and back.

use crate::gpu::{Region, Work};
use crate::shader::sort::{SortKernel, THREADS};

/// Copies blocks of `rows` by `columns` elements of 32 or 64 bits, swapping those two axes.
pub(crate) fn transpose(
    work: &mut Work,
    source: Region,
    destination: Region,
    rows: usize,
    columns: usize,
) {
    let wide = source.bytes() > 4 * source.len();
    work.dispatch(SortKernel::Transpose { wide }, source.len().div_ceil(THREADS))
        .bind("source", source)
        .bind("destination", destination)
        .set("len", source.len())
        .set("rows", rows)
        .set("columns", columns);
}
