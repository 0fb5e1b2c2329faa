//! Arrays as text: a line for each row, and a blank line between planes.

use std::io::{self, Write};

use crate::array::{Array, Scalar, with_values};

/// Floats have the fewest digits that read back as the same bits.
pub fn write(out: &mut impl Write, array: &Array) -> io::Result<()> {
    let (row_len, plane_len) = match array.shape[..] {
        [] | [_] => (1, usize::MAX),
        [.., rows, columns] => (columns, rows * columns),
    };
    with_values!(&array.data, |values| write_values(out, values, row_len, plane_len))
}

fn write_values<T: Scalar>(
    out: &mut impl Write,
    values: &[T],
    row_len: usize,
    plane_len: usize,
) -> io::Result<()> {
    for (count, value) in (1usize..).zip(values) {
        let separator = if count.is_multiple_of(plane_len) && count < values.len() {
            "\n\n"
        } else if count.is_multiple_of(row_len) {
            "\n"
        } else {
            " "
        };
        write!(out, "{value:?}{separator}")?;
    }
    Ok(())
}
