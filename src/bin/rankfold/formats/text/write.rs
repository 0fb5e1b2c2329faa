//! Arrays as text: a line for each row, and a blank line between planes.

use std::fmt::Display;
use std::io::{self, Write};

use super::keys::{Keys, Label};
use crate::array::{Array, Data, Dtype, Exact, Scalar, with_values};
use crate::formats::Origin;

/// A spreadsheet keeps no more of a number.
const SPREADSHEET_DIGITS: usize = 15;

/// With the input's keys before each row. Unless spaces separate, it is fit for a spreadsheet, and
/// has the input's header if that has a name for each column.
pub fn write(
    out: &mut impl Write,
    array: &Array,
    origin: &Origin,
    separator: char,
) -> io::Result<()> {
    let (names, keys) = (&origin.column_names, origin.keys.as_deref());
    let columns = if let [_, columns] = array.shape[..] { columns } else { 1 };
    let is_named = names.len() == columns && array.shape.len() <= 2;
    let names =
        Vec::from_iter(keys.iter().flat_map(|keys| &keys.names).chain(names).filter(|_| is_named));
    if separator != ' ' {
        // Without this mark, Excel does not take a file for UTF-8.
        if !(names.iter().all(|name| name.is_ascii()) && keys.is_none_or(Keys::are_ascii)) {
            write!(out, "\u{feff}")?;
        }
        if !names.is_empty() {
            let mut header = records(&mut *out, separator);
            header.write_record(names.iter().map(|name| as_spreadsheet_text(name)))?;
            header.flush()?;
        }
    }
    match keys {
        Some(keys) => write_groups(out, array, keys, separator),
        None => write_numbers(out, array, separator),
    }
}

fn records<W: Write>(out: W, separator: char) -> csv::Writer<W> {
    csv::WriterBuilder::new().delimiter(separator as u8).from_writer(out)
}

fn write_groups(out: impl Write, results: &Array, keys: &Keys, separator: char) -> io::Result<()> {
    let (mut rows, mut group) = (records(out, separator), 0);
    for_each_number(results, |result| {
        let label = |Label { text, is_number }: &'_ Label| {
            let is_safe =
                *is_number && text.bytes().filter(u8::is_ascii_digit).count() <= SPREADSHEET_DIGITS;
            if is_safe || separator == ' ' { text.to_string() } else { as_spreadsheet_text(text) }
        };
        let row = keys.of_group(group).map(label).chain([result.to_string()]);
        group += 1;
        // Its own conversion would hide a closed pipe.
        rows.write_record(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    })?;
    rows.flush()
}

fn write_numbers(out: &mut impl Write, array: &Array, separator: char) -> io::Result<()> {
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
    for_each_number(array, |value| {
        count += 1;
        write!(out, "{value}{}", after(count))
    })
}

/// Floats have the fewest digits that read back as the same bits. An integer past 64 bits is one too.
fn for_each_number(
    array: &Array,
    mut cell: impl FnMut(&dyn Display) -> io::Result<()>,
) -> io::Result<()> {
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

/// A spreadsheet could take anything that starts with no letter for a formula, a number or a date.
fn as_spreadsheet_text(name: &str) -> String {
    let is_safe = name.chars().next().is_none_or(|first| first.is_alphabetic() || first == '\'');
    let (mut text, mut may_start_cell) = (String::from(if is_safe { "" } else { "'" }), false);
    for character in name.chars() {
        if may_start_cell && "=+-@".contains(character) {
            text.push('\'');
        }
        text.push(character);
        // One that expects another separator starts a new cell at each, even within quotes.
        may_start_cell =
            ";,\t\n".contains(character) || may_start_cell && "\" ".contains(character);
    }
    text
}
