//! Turns any axis into rows, and back.

use crate::plan::{Region, Work};
use crate::shader::{SortKernel, THREADS};
use crate::shape::Shape;

/// A copy in scratch, in which each line of `shape` is a contiguous row.
pub(super) fn as_rows(work: &mut Work, array: Region, shape: Shape) -> Region {
    let rows = work.scratch_like(array);
    transpose(work, array, rows, shape.axis_len(), shape.inner());
    rows
}

/// Copies rows to the lines of an `array` of this shape.
pub(super) fn from_rows(work: &mut Work, rows: Region, array: Region, shape: Shape) {
    transpose(work, rows, array, shape.inner(), shape.axis_len());
}

/// Copies blocks of `rows` by `columns` elements of 32 or 64 bits, swapping those two axes.
fn transpose(work: &mut Work, source: Region, destination: Region, rows: usize, columns: usize) {
    let kernel = SortKernel::Transpose { wide: source.element_bytes == 8 };
    work.dispatch(kernel, source.len().div_ceil(THREADS))
        .bind("source", source)
        .bind("destination", destination)
        .set("len", source.len())
        .set("rows", rows)
        .set("columns", columns);
}
