//! Splits text into rows of cells.

use anyhow::{Result, ensure};

use super::number::{Cell, is_missing};

/// How many rows are looked at to tell the separator, the header and the columns of numbers.
const SAMPLE_ROWS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// Each line is one cell.
    None,
}

/// Text whose lines all end in `\n`, and that has no NUL.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub text: &'a str,
    pub separator: Separator,
}

pub struct Row {
    /// The position of its first byte.
    pub start: usize,
    /// Trimmed. Those of a comment are without its `#`.
    pub cells: Vec<String>,
    pub is_comment: bool,
    /// The empty lines and rows directly before it.
    pub empty_lines: usize,
    /// Those of them that have several cells.
    pub empty_rows: usize,
}

impl Row {
    pub fn holds(&self, kind: Cell) -> bool {
        self.cells.iter().any(|cell| Cell::of(cell) == kind)
    }
}

impl<'a> Table<'a> {
    /// The number, from 1, of the line on which a row starts.
    pub fn line(self, row: &Row) -> usize {
        1 + self.text.as_bytes()[..row.start].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The first rows, up to any error.
    pub fn sample(self) -> Vec<Row> {
        self.rows().map_while(Result::ok).take(SAMPLE_ROWS).collect()
    }

    /// All rows but the empty ones. A lone `""` is a cell, as pandas writes NaN in a single column.
    pub fn rows(self) -> impl Iterator<Item = Result<Row>> + 'a {
        let delimiter = match self.separator {
            Separator::Byte(byte) => byte,
            Separator::Spaces => b' ',
            Separator::None => 0,
        };
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(self.text.as_bytes());
        let mut record = csv::StringRecord::new();
        let mut next = move || -> Result<Option<Row>> {
            let (after_previous, mut empty_rows) = (reader.position().byte() as usize, 0);
            loop {
                let from = reader.position().byte() as usize;
                if !reader.read_record(&mut record)? {
                    return Ok(None);
                }
                let source = &self.text[from..reader.position().byte() as usize];
                let start = from + source.len() - source.trim_start_matches('\n').len();
                let mut cells = self.cells(&record);
                if cells.iter().all(String::is_empty) && source.trim() != "\"\"" {
                    empty_rows += usize::from(cells.len() > 1);
                    continue;
                }
                let is_comment = self.is_comment(source.trim_start());
                if is_comment {
                    strip_comment_mark(&mut cells);
                }
                let empty_lines = self.text[after_previous..start].matches('\n').count();
                let row = Row { start, cells, is_comment, empty_lines, empty_rows };
                // The parser lets an open quote run to the end, which would hide every later row.
                let open = from + source.len() == self.text.len()
                    && record.iter().next_back().is_some_and(|cell| cell.ends_with('\n'))
                    && !source.trim_end().ends_with('"');
                ensure!(!open, "line {} opens a quote that is never closed", self.line(&row));
                return Ok(Some(row));
            }
        };
        std::iter::from_fn(move || next().transpose())
    }

    /// `#N/A` and `#REF!` are cells. So is `#1` or `#red`, except in plain text.
    fn is_comment(self, line: &str) -> bool {
        let Some(rest) = line.strip_prefix('#') else { return false };
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        let is_capitals =
            word.matches(char::is_uppercase).count() > 1 && !word.contains(char::is_lowercase);
        let is_plain = !matches!(self.separator, Separator::Byte(_));
        rest.is_empty()
            || rest.starts_with([' ', '#', '\n'])
            || (is_plain && !is_capitals && !is_missing(&format!("#{word}")))
    }

    fn cells(self, record: &csv::StringRecord) -> Vec<String> {
        if self.separator == Separator::Spaces {
            let parts = record.iter().flat_map(|cell| cell.split('\t')).map(str::trim);
            return parts.filter(|cell| !cell.is_empty()).map(String::from).collect();
        }
        record.iter().map(|cell| cell.trim().into()).collect()
    }
}

fn strip_comment_mark(cells: &mut Vec<String>) {
    cells[0] = cells[0].trim_start_matches(['#', ' ']).into();
    if cells[0].is_empty() {
        cells.remove(0);
    }
}

/// The later half of the rows that are not comments, which is past any title.
pub fn body(sample: &[Row]) -> Vec<&Row> {
    let mut rows: Vec<_> = sample.iter().filter(|row| !row.is_comment).collect();
    rows.split_off(rows.len() / 2)
}
