//! Reads the numbers of a table.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::keys::Gatherer;
use super::layout::Layout;
use super::number::{Cell, Decimal, is_missing};
use super::rows::{Row, Separator, Table};
use super::{Choices, Stated, separator};
use crate::array::{Array, Dtype, Exact, Scalar};
use crate::formats::{Body, Contents, Pixels};
use crate::integers::Whole;

/// Labels of a last row that is probably not data.
const SUMMARIES: &[&str] = &["total", "totals", "grand total", "sum", "mean", "average"];

/// One column, or a single row without a header, has one axis. Any other table has two.
pub fn read(bytes: &[u8], choices: Choices) -> Result<Contents> {
    // A byte order mark picks UTF-16. Bytes of other encodings spoil only names, or else keys.
    let (mut text, _, is_spoilt) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!text.contains('\0'), "it is not text in UTF-8, or in UTF-16 with a byte order mark");
    // Files that were joined keep their marks, and old programs end theirs with Ctrl-Z.
    for (from, to) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{1a}", "")] {
        if text.contains(from) {
            text = Cow::Owned(text.replace(from, to));
        }
    }
    ensure!(!text.trim().is_empty(), "it is empty");
    let Stated { separator, skipped_lines, .. } = choices.layout;
    let start = text.split_inclusive('\n').take(skipped_lines).map(str::len).sum();
    ensure!(!text[start..].trim().is_empty(), "--skip-rows {skipped_lines} leaves nothing of it");

    let mut notices = Vec::new();
    let lines = Table { text: &text, start, separator: Separator::None };
    let table = match separator {
        Some(separator) => Table { separator, ..lines },
        None => separator::detect(lines, choices, &mut notices)?,
    };
    let layout = Layout::of(table, choices, &mut notices)?;
    let decimal = choices.decimal.or_else(|| shown_decimal(table, &layout));
    let reader = Reader { table, layout: &layout, decimal, only_counts: choices.only_counts };
    let mut keys = Gatherer::new(&layout.key_columns, is_spoilt);
    let Array { data, integers, .. } = reader.read(&mut keys, &mut notices)?;
    let keys = keys.finish(layout.names_of(&layout.key_columns), decimal, &mut notices);

    let (rows, columns) = (data.len() / layout.columns.len(), layout.columns.len());
    let flat = columns == 1 || (rows == 1 && layout.names.is_none());
    let shape = if flat { vec![data.len()] } else { vec![rows, columns] };
    let mut contents = Contents::new(shape, Body::Loaded(data), Pixels::Unstated);
    (contents.origin.column_names, contents.origin.keys) =
        (layout.names_of(&layout.columns), keys.map(Arc::new));
    (contents.integers, contents.notices) = (integers, notices);
    Ok(contents)
}

/// The mark of the first number that can have only one, in the chosen columns or else in any.
fn shown_decimal(table: Table, layout: &Layout) -> Option<Decimal> {
    let commas_separate = table.separator == Separator::Byte(b',') && !table.text.contains('"');
    if commas_separate || !table.text.contains(['.', ',']) {
        return Some(Decimal::Point);
    }
    let mut elsewhere = None;
    for row in table.rows().skip(layout.skipped).map_while(Result::ok).filter(|row| !row.is_comment)
    {
        let mut chosen = layout.columns.iter().filter_map(|&column| row.cells.get(column));
        if let Some(decimal) = chosen.find_map(|cell| Decimal::shown_by(cell)) {
            return Some(decimal);
        }
        elsewhere = elsewhere.or_else(|| row.cells.iter().find_map(|cell| Decimal::shown_by(cell)));
    }
    elsewhere
}

struct Reader<'a> {
    table: Table<'a>,
    layout: &'a Layout,
    /// `None` if nothing shows which it is.
    decimal: Option<Decimal>,
    only_counts: bool,
}

impl Reader<'_> {
    fn read(&self, keys: &mut Gatherer, notices: &mut Vec<String>) -> Result<Array> {
        let (mut values, mut integers) = (Vec::new(), Vec::new());
        let (mut last, mut empty_rows, mut commented, mut quoted) = (None, 0, None, None);
        let (mut rows, mut row) = (self.table.rows(), Row::default());
        rows.by_ref().take(self.layout.skipped).try_for_each(|row| row.map(drop))?;
        let has_keys = !self.layout.key_columns.is_empty();
        rows.keeps_marks = has_keys;
        while rows.read(&mut row)? {
            quoted = quoted.or_else(|| self.quote_notice(&row));
            if last.is_some() || has_keys {
                // A blank line is how a spreadsheet saves an empty cell of a lone column.
                empty_rows += if self.layout.width == 1 { row.empty_lines } else { row.empty_rows };
            }
            if row.is_comment && !(has_keys && self.is_keyed(&row, last.is_some())) {
                if has_keys || self.fits(&row, |cell| Cell::of(cell) == Cell::Number) {
                    commented.get_or_insert_with(|| (self.table.line(&row), 0)).1 += 1;
                }
                continue;
            }
            self.check_width(&row)?;
            if !keys.add(&row).with_context(|| format!("line {}", self.table.line(&row)))? {
                continue;
            }
            for &column in &self.layout.columns {
                let cell = &row.cells[column];
                let value = self.number(cell, column).map_err(|error| {
                    let line = self.table.line(&row);
                    let hint = match last.is_none() && self.may_be_unit(&row, column) {
                        true => format!(
                            "; if the line holds units, give --skip-rows {line} --header no"
                        ),
                        false => String::new(),
                    };
                    anyhow!("line {line}, column {}: {error}{hint}", column + 1)
                })?;
                if value.exact().is_long() {
                    let exact = self.decimal.unwrap_or(Decimal::Point).parse_whole(cell);
                    integers.extend(exact.map(|exact| (values.len(), exact)));
                }
                values.push(value);
            }
            row = last.replace(row).unwrap_or_default();
        }
        if empty_rows > 0 {
            notices.push(format!("skipping rows whose cells are all empty ({empty_rows})"));
        }
        let comments =
            |(line, count)| format!("skipping line {line} as a comment ({count} in all)");
        notices.extend(commented.map(comments).into_iter().chain(quoted));
        notices.extend(match last {
            None => Some("it holds no numbers".into()),
            Some(row) => self.summary_notice(&row),
        });
        Ok(typed(Array { integers, ..Array::new([values.len()], values) }, notices))
    }

    fn check_width(&self, row: &Row) -> Result<()> {
        let width = self.layout.width;
        let fits = row.cells.get(width..).is_some_and(|extra| extra.iter().all(String::is_empty));
        let is_text = |cell: &String| Cell::of(cell) == Cell::Text;
        let hint = || match self.table.separator {
            Separator::Byte(b',') if width <= 2 && !row.cells.iter().any(is_text) => {
                " (for decimal commas, give --decimal comma)"
            }
            _ => "; see --delimiter and --skip-rows",
        };
        ensure!(
            fits,
            "most lines have {width} cells, but line {} has {}{}",
            self.table.line(row),
            row.cells.len(),
            hint()
        );
        Ok(())
    }

    fn number(&self, cell: &str, column: usize) -> Result<f64> {
        if self.only_counts {
            let is_gap = is_missing(cell) && !self.layout.key_columns.contains(&column);
            return Ok(if is_gap { f64::NAN } else { 0.0 });
        }
        let decimal = self.decimal.unwrap_or(Decimal::Point);
        let Some(value) = decimal.parse(cell) else {
            if is_missing(cell) {
                return Ok(f64::NAN);
            }
            let shown: String = cell.chars().take(60).collect();
            match Cell::of(cell) {
                Cell::Number => bail!(
                    "{shown:?} is not a number with a decimal {}, as the others are",
                    decimal.name()
                ),
                _ => bail!("{shown:?} is not a number"),
            }
        };
        // Semicolons are the separator of those who group thousands with points.
        let doubtful: &[char] =
            if self.table.separator == Separator::Byte(b';') { &[',', '.'] } else { &[','] };
        ensure!(
            self.decimal.is_some() || !cell.contains(doubtful),
            "{cell:?} may have a fraction or thousands; give --decimal point or --decimal comma"
        );
        Ok(value)
    }

    /// Whether a row has the table's width, and such cells in the columns of the numbers.
    fn fits(&self, row: &Row, is_fit: impl Fn(&str) -> bool) -> bool {
        row.cells.len() == self.layout.width
            && self.layout.columns.iter().all(|&column| is_fit(&row.cells[column]))
    }

    /// Whether what looks like a comment is a row whose first cell starts with `#`.
    fn is_keyed(&self, row: &Row, follows_data: bool) -> bool {
        let may_be_header =
            !follows_data && self.layout.names.is_none() && row.cells[0].starts_with("# ");
        let is_value = |cell: &str| self.only_counts || Cell::of(cell) != Cell::Text;
        row.cells[0] != "#" && !may_be_header && self.fits(row, is_value)
    }

    /// Whether a cell is a word in a row of words, above a number.
    fn may_be_unit(&self, row: &Row, column: usize) -> bool {
        let cell = row.cells[column].to_lowercase();
        let next = self.table.rows().map_while(Result::ok).find(|next| next.start > row.start);
        !(row.holds(Cell::Number)
            || cell.contains(char::is_numeric)
            || cell.parse::<bool>().is_ok())
            && next.is_some_and(|next| self.fits(&next, |cell| Cell::of(cell) != Cell::Text))
    }

    /// For a cell of several lines that could be rows of data, caught between two stray quotes.
    fn quote_notice(&self, row: &Row) -> Option<String> {
        let separator =
            if let Separator::Byte(byte) = self.table.separator { byte.into() } else { ' ' };
        let holds_rows = |cell: &String| {
            cell.contains('\n')
                && cell.split(['\n', separator]).any(|part| Cell::of(part.trim()) == Cell::Number)
        };
        row.cells.iter().any(holds_rows).then(|| {
            format!(
                "line {} opens a quote that makes one cell of several lines with numbers",
                self.table.line(row)
            )
        })
    }

    fn summary_notice(&self, last: &Row) -> Option<String> {
        let is_summary = |cell: &&String| {
            SUMMARIES.contains(&cell.trim_end_matches(':').to_lowercase().as_str())
        };
        let label = last.cells.iter().find(is_summary)?;
        Some(format!("line {} is labelled {label:?}, but is read as data", self.table.line(last)))
    }
}

/// Long integers keep their digits where all that is present fits a 64-bit integer type. That is
/// the data's type too, if `f64` would round one and there is no gap.
fn typed(mut numbers: Array, notices: &mut Vec<String>) -> Array {
    if numbers.integers.is_empty() {
        return numbers;
    }
    let mut long = numbers.integers.iter().map(|&(_, integer)| Exact::Integer(integer));
    let rounded = long.find(|integer| !integer.fits(Dtype::F64));
    match Whole::of(&numbers) {
        Some(whole) if whole.has_gaps || rounded.is_none() => numbers,
        Some(whole) if whole.fits(Dtype::I64) => {
            Array::new([numbers.data.len()], numbers.values::<i64>().into_owned())
        }
        Some(_) => Array::new([numbers.data.len()], numbers.values::<u64>().into_owned()),
        None => {
            let notice = |first| format!("rounding to f64 changes some values, first {first}");
            notices.extend(rounded.map(notice));
            numbers.integers.clear();
            numbers
        }
    }
}
