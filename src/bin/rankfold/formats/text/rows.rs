//! Splits text into rows of cells.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::number::{Cell, is_missing};

/// How many rows are looked at to tell the separator, the header and the columns of numbers.
const SAMPLE_ROWS: usize = 1000;
/// Fewer rows are kept if they have more cells than this.
const SAMPLE_CELLS: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// Each line is one cell.
    None,
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"tab" | br"\t" => Ok(Self::Byte(b'\t')),
            b"space" | b" " => Ok(Self::Spaces),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self::Byte(byte)),
            _ => Err("expected tab, space, or one ASCII character other than a quote"),
        }
    }
}

/// Text whose lines all end in `\n`, and that has no NUL.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub text: &'a str,
    /// The position of its first row, past any lines that are skipped.
    pub start: usize,
    pub separator: Separator,
}

/// All rows but the empty ones. A lone `""` is a cell, as pandas writes NaN in a single column.
pub struct Rows<'a> {
    table: Table<'a>,
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
    /// Whether comments keep their `#`, which may be part of a key.
    pub keeps_marks: bool,
}

#[derive(Default)]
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
        let (mut rows, mut cells, mut wide) = (Vec::new(), 0, 0);
        for row in self.rows().map_while(Result::ok).take(SAMPLE_ROWS) {
            cells += row.cells.len();
            wide += usize::from(row.cells.len() > SAMPLE_CELLS / SAMPLE_ROWS);
            rows.push(row);
            // The wide rows must outnumber those of any title.
            if cells > SAMPLE_CELLS && wide > 2 * (rows.len() - wide) + 8 {
                break;
            }
        }
        rows
    }

    /// Those of the first `width` columns that are no empty margin, in the first rows from this one.
    pub fn used_columns(self, first_row: usize, width: usize) -> Range<usize> {
        let (mut start, mut end) = (width, 0);
        let rows = self.rows().map_while(Result::ok).take(SAMPLE_ROWS).skip(first_row);
        for row in rows.filter(|row| !row.is_comment) {
            let cells = || row.cells.iter().take(width);
            start = start.min(cells().position(|cell| !cell.is_empty()).unwrap_or(width));
            end = end.max(cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            if (start, end) == (0, width) {
                break;
            }
        }
        start.min(end)..end
    }

    pub fn rows(self) -> Rows<'a> {
        let delimiter = match self.separator {
            Separator::Byte(byte) => byte,
            Separator::Spaces => b' ',
            Separator::None => 0,
        };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let reader = builder.from_reader(&self.text.as_bytes()[self.start..]);
        Rows { table: self, reader, record: csv::StringRecord::new(), keeps_marks: false }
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
}

impl Rows<'_> {
    /// Puts the next row in `row`, whose memory it reuses. `false` at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        let (table, after_previous) = (self.table, self.offset());
        row.empty_rows = 0;
        loop {
            let from = self.offset();
            if !self.reader.read_record(&mut self.record)? {
                return Ok(false);
            }
            let source = &table.text[from..self.offset()];
            row.start = from + source.len() - source.trim_start_matches('\n').len();
            let cells = self.record.iter();
            if table.separator == Separator::Spaces {
                let parts = cells.flat_map(|cell| cell.split('\t'));
                refill(&mut row.cells, parts.filter(|part| !part.trim().is_empty()));
            } else {
                refill(&mut row.cells, cells);
            }
            if row.cells.iter().all(String::is_empty) && source.trim() != "\"\"" {
                row.empty_rows += usize::from(row.cells.len() > 1);
                continue;
            }
            row.is_comment = table.is_comment(source.trim_start());
            if row.is_comment && !self.keeps_marks {
                strip_comment_mark(&mut row.cells);
            }
            row.empty_lines = table.text[after_previous..row.start].matches('\n').count();
            // The parser lets an open quote run to the end, which would hide every later row.
            let open = self.offset() == table.text.len()
                && self.record.iter().next_back().is_some_and(|cell| cell.ends_with('\n'))
                && !source.trim_end().ends_with('"');
            ensure!(!open, "line {} opens a quote that is never closed", table.line(row));
            return Ok(true);
        }
    }

    fn offset(&self) -> usize {
        self.table.start + self.reader.position().byte() as usize
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        let mut row = Row::default();
        self.read(&mut row).map(|is_read| is_read.then_some(row)).transpose()
    }
}

fn refill<'a>(cells: &mut Vec<String>, parts: impl Iterator<Item = &'a str>) {
    let mut len = 0;
    for part in parts.map(str::trim) {
        match cells.get_mut(len) {
            Some(cell) => part.clone_into(cell),
            None => cells.push(part.into()),
        }
        len += 1;
    }
    cells.truncate(len);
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
