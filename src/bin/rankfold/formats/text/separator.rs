//! Tells what separates a table's cells.

use anyhow::{Result, bail};

use super::Choices;
use super::number::{Cell, Decimal};
use super::rows::{Row, Separator, Table, body};

const COMMA: Separator = Separator::Byte(b',');

/// Commas come late because they may be decimal marks, and spaces because they may be in names.
const CANDIDATES: [Separator; 5] = [
    Separator::Byte(b'\t'),
    Separator::Byte(b';'),
    COMMA,
    Separator::Byte(b'|'),
    Separator::Spaces,
];

/// The first candidate that splits most rows and leaves numbers, or else that splits them at all.
pub fn detect<'a>(
    lines: Table<'a>,
    choices: Choices,
    notices: &mut Vec<String>,
) -> Result<Table<'a>> {
    let may_be_one_column = choices.keys.iter().all(|key| Some(key.as_str()) == choices.column);
    let is_named_alone = lines.text[lines.start..].lines().next() == choices.column;
    let keys_hold_spaces =
        !choices.keys.is_empty() && may_be_one_column && (choices.is_delimited || is_named_alone);
    let mut splitting = None;
    for separator in CANDIDATES {
        let table = Table { separator, ..lines };
        let sample = table.sample();
        let rows = body(&sample);
        let split = rows.iter().filter(|row| row.cells.len() > 1).count();
        if split == 0 || 2 * split < rows.len() {
            continue;
        }
        if separator == COMMA
            && may_be_one_column
            && (commas_group_thousands(&sample, choices)
                || commas_are_decimal(table, &sample, choices, notices)?)
        {
            continue;
        }
        if separator == Separator::Spaces
            && (keys_hold_spaces || choices.decimal == Some(Decimal::Comma) && is_one_column(lines))
        {
            continue;
        }
        if rows.iter().any(|row| row.holds(Cell::Number)) || choices.only_counts {
            return Ok(table);
        }
        splitting.get_or_insert(table);
    }
    Ok(splitting.unwrap_or(lines))
}

/// Whether the spaces only group thousands, as in `1 234,5`.
fn is_one_column(lines: Table) -> bool {
    body(&lines.sample()).iter().all(|row| !row.holds(Cell::Text))
}

/// One column of numbers such as `1,234.5`, as a spreadsheet copies it. A name or a number without
/// commas must show that they separate nothing.
fn commas_group_thousands(sample: &[Row], choices: Choices) -> bool {
    let is_one_cell = |row: &&Row| {
        let cell = row.cells.join(",");
        Decimal::Point.parse(&cell).is_some() || Cell::of(&cell) == Cell::Missing
    };
    let rows = Vec::from_iter(sample.iter().filter(|row| !row.is_comment));
    let (above, data) = rows.split_at(rows.iter().position(is_one_cell).unwrap_or(0));
    let is_named = match above.last().map(|row| &row.cells[..]) {
        Some([name]) => choices.column == Some(name),
        Some(_) => return false,
        None => false,
    };
    choices.decimal != Some(Decimal::Comma)
        && data.iter().all(is_one_cell)
        && (is_named || data.iter().any(|row| row.cells.len() == 1))
}

/// One column with decimal commas looks just like two columns of whole numbers.
fn commas_are_decimal(
    table: Table,
    sample: &[Row],
    choices: Choices,
    notices: &mut Vec<String>,
) -> Result<bool> {
    match choices.decimal {
        Some(Decimal::Point) => return Ok(false),
        // Commas can be both only where the numbers are quoted.
        Some(Decimal::Comma) => {
            return Ok(!sample
                .iter()
                .filter(|row| row.holds(Cell::Number))
                .flat_map(|row| &row.cells)
                .any(|cell| cell.contains(',')));
        }
        None => {}
    }
    let is_one_number = |row: &Row| Decimal::Comma.parse(&row.cells.join(",")).is_some();
    let Some(first) = sample.iter().position(|row| !row.is_comment && is_one_number(row)) else {
        return Ok(false);
    };
    let rows = || sample[first..].iter().filter(|row| !row.is_comment);
    let is_missing =
        |row: &Row| matches!(&row.cells[..], [cell] if Cell::of(cell) == Cell::Missing);
    let is_fraction = |row: &&Row| row.cells.len() == 2 && !row.holds(Cell::Missing);
    let Some(example) = rows().find(is_fraction) else { return Ok(false) };
    if !rows().all(|row| is_one_number(row) || is_missing(row)) {
        return Ok(false);
    }
    let (line, value) = (table.line(example), example.cells.join(","));
    // `1, 5` is never one number.
    if !table.text[example.start..].trim_start().starts_with(&value) {
        return Ok(false);
    }
    match sample[..first].iter().rfind(|row| !row.is_comment).map(|row| &row.cells[..]) {
        Some([name]) if choices.column == Some(name) || rows().any(|row| row.cells.len() == 1) => {
            Ok(true)
        }
        Some([_]) => bail!(
            "line {line}: {value:?} may be one number or two; give --decimal comma for one, or --decimal point for two"
        ),
        Some(_) => Ok(false),
        None => {
            notices.push(format!(
                "reading {value:?} on line {line} as two numbers; give --decimal comma if it is one"
            ));
            Ok(false)
        }
    }
}
