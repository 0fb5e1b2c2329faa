//! Arrays as text: a line for each row, and a blank line between planes.

use std::fmt::Display;
use std::io::{self, Write};

use crate::array::{Array, Data, Dtype, Exact, Scalar, with_values};

/// Floats have the fewest digits that read back as the same bits. An integer past 64 bits is one too.
pub fn write(out: &mut impl Write, array: &Array, separator: char) -> io::Result<()> {
    let (row_len, plane_len) = match array.shape[..] {
        [] | [_] => (1, usize::MAX),
        [.., rows, columns] => (columns, rows * columns),
    };
    let separator = separator.to_string();
    let after = |count: usize| {
        if count.is_multiple_of(plane_len) && count < array.data.len() {
            "\n\n"
        } else if count.is_multiple_of(row_len) {
            "\n"
        } else {
            &separator
        }
    };
    let mut count = 0;
    let mut cell = |value: &dyn Display| {
        count += 1;
        write!(out, "{value}{}", after(count))
    };
    match &array.data {
        Data::Bool(_) => array.data.bytes().iter().try_for_each(|value| cell(value)),
        _ if !array.integers.is_empty() => array.exact().try_for_each(|value| {
            let is_in_range = value.fits(Dtype::I64) || value.fits(Dtype::U64);
            cell(&if is_in_range { value } else { Exact::Float(f64::nearest(value)) })
        }),
        data => with_values!(data, |values| {
            values.iter().try_for_each(|value| cell(&format_args!("{value:?}")))
        }),
    }
}

/// The header, if there is a name for each of the array's columns.
pub fn write_names(
    out: &mut impl Write,
    array: &Array,
    names: &[String],
    separator: char,
) -> io::Result<()> {
    let columns = if let [_, columns] = array.shape[..] { columns } else { 1 };
    if names.is_empty() || names.len() != columns || array.shape.len() > 2 {
        return Ok(());
    }
    // Without this mark, Excel does not take a file for UTF-8.
    if !names.iter().all(|name| name.is_ascii()) {
        write!(out, "\u{feff}")?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).from_writer(out);
    writer.write_record(names.iter().map(|name| as_spreadsheet_text(name)))?;
    writer.flush()
}

/// A spreadsheet could take anything that starts with no letter for a formula, a number or a date.
fn as_spreadsheet_text(name: &str) -> String {
    let is_safe = name.chars().next().is_none_or(|first| first.is_alphabetic() || first == '\'');
    // Where semicolons separate, a spreadsheet starts a new cell at each, even within quotes.
    let name = ["=", "+", "-", "@"].iter().fold(name.to_owned(), |name, start| {
        name.replace(&format!(";{start}"), &format!(";'{start}"))
    });
    if is_safe { name } else { format!("'{name}") }
}
