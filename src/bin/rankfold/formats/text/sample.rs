//! Tells a table's header from its title and its data, by what most of its first rows are like.

use super::number::Cell;
use super::rows::{Row, Table, body};

pub struct Sample {
    pub rows: Vec<Row>,
    /// For each column.
    pub is_text: Vec<bool>,
}

impl Sample {
    pub fn new(table: Table) -> Self {
        let rows = table.sample();
        let body = body(&rows);
        let mut lens: Vec<_> = body.iter().map(|row| row.cells.len()).collect();
        lens.sort_unstable();
        let usual =
            lens.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(1, |run| run[0]);
        // A separator at the end of each line makes no column.
        let width = table.used_columns(0, usual).end.max(1);
        let is_text = |column| {
            let kinds: Vec<_> = body
                .iter()
                .filter_map(|row| row.cells.get(column))
                .map(|cell: &String| Cell::of(cell))
                .collect();
            let count = |kind| kinds.iter().filter(|&&own| own == kind).count();
            count(Cell::Text) > count(Cell::Number)
        };
        Self { is_text: (0..width).map(is_text).collect(), rows }
    }

    pub fn width(&self) -> usize {
        self.is_text.len()
    }

    /// The cells of a row in the columns of numbers, or in all if there are none such.
    fn telling_cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a String> {
        let all = !self.is_text.contains(&false);
        row.cells
            .iter()
            .zip(&self.is_text)
            .filter(move |&(_, &is_text)| all || !is_text)
            .map(|(cell, _)| cell)
    }

    fn tells_of(&self, row: &Row, kind: Cell) -> bool {
        self.telling_cells(row).any(|cell| Cell::of(cell) == kind)
    }

    pub fn is_title(&self, row: &Row) -> bool {
        !row.is_comment
            && row.cells.len() != self.width()
            && row.holds(Cell::Text)
            && !self.is_full(row)
    }

    /// Whether it has a cell for each column, and nothing more.
    pub fn is_full(&self, row: &Row) -> bool {
        row.cells.get(self.width()..).is_some_and(|extra| extra.iter().all(String::is_empty))
    }

    pub fn is_data(&self, row: &Row) -> bool {
        !row.is_comment
            && !self.is_title(row)
            && self.tells_of(row, Cell::Number)
            && !self.tells_of(row, Cell::Text)
    }

    /// The first row of words that has this one, in any letter case.
    pub fn first_naming(&self, name: &str) -> Option<usize> {
        let is_name = |cell: &String| {
            Cell::of(cell) == Cell::Text && cell.to_lowercase() == name.trim().to_lowercase()
        };
        let names = |row: &Row| {
            !row.is_comment && self.is_full(row) && self.telling_cells(row).any(is_name)
        };
        self.rows.iter().position(names)
    }

    /// R names no column of row names. This gives it an empty name, in a header with any such `name`.
    pub fn complete_header(&mut self, name: Option<&str>) -> Option<&Row> {
        let width = self.width();
        let first_full = self.rows.iter().position(|row| !row.is_comment && self.is_full(row))?;
        let names = |row: &Row, name| row.cells.iter().any(|cell| cell.eq_ignore_ascii_case(name));
        let (above, below) = self.rows.split_at_mut(first_full);
        let row = above.last_mut()?;
        let is_header = name.is_none_or(|name| names(row, name) && !names(&below[0], name));
        if row.is_comment || row.cells.len() + 1 != width || !is_header {
            return None;
        }
        row.cells.insert(0, String::new());
        Some(row)
    }

    /// Where the user says that there is one: the first row, or a comment with a name for each column.
    pub fn stated_header(&self) -> usize {
        let first = self.rows.iter().position(|row| !row.is_comment).unwrap_or(0);
        let is_named_above = self.rows[..first].last().is_some_and(|row| self.is_full(row))
            && self.is_data(&self.rows[first]);
        first - usize::from(is_named_above)
    }

    /// The fullest row of words. Of several, a later one is a bad row of data, unless a gap sets it
    /// apart or there is only one column.
    pub fn guess_header(&self, above: &[Row]) -> Option<usize> {
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let is_words =
            |row: &Row| !row.is_comment && self.is_full(row) && self.tells_of(row, Cell::Text);
        let mut header = None;
        for (at, row) in above.iter().enumerate().filter(|(_, row)| is_words(row)) {
            let replaces = |earlier: usize| {
                let apart = row.empty_lines > 0 || (self.width() == 1 && !self.is_text[0]);
                // A header may leave the name of its first column empty.
                let fuller =
                    filled(row) > filled(&above[earlier]) && !above[earlier].cells[0].is_empty();
                (apart || fuller) && !self.looks_numeric(row)
            };
            if header.is_none_or(replaces) {
                header = Some(at);
            }
        }
        header
    }

    /// Whether a row of words may be one of mistyped numbers.
    fn looks_numeric(&self, row: &Row) -> bool {
        let is_numeric = |cell: &String| {
            cell.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric)
        };
        let ends_in_number = |cell: &String| {
            cell.rsplit_once(' ').is_some_and(|(_, last)| Cell::of(last) == Cell::Number)
        };
        // Such as `#DIV/0!`.
        let is_error = |cell: &String| cell.starts_with('#') && cell.ends_with(['!', '?']);
        self.telling_cells(row)
            .any(|cell| is_numeric(cell) || ends_in_number(cell) || is_error(cell))
    }

    /// A notice, if a row that is left out may have been data.
    pub fn doubt(
        &self,
        table: Table,
        header: Option<usize>,
        skipped: usize,
        has_keys: bool,
    ) -> Option<String> {
        let last = &self.rows[skipped.checked_sub(1)?];
        let rival = self.width() == 1
            && self.rows[..skipped - 1].iter().any(|row| !row.is_comment)
            && last.empty_lines == 0;
        let role = if header.is_some() { "the header" } else { "a title" };
        (header.is_none() || rival || has_keys || self.looks_numeric(last))
            .then(|| self.taking(table, skipped - 1, role))
    }

    pub fn taking(&self, table: Table, row: usize, role: &str) -> String {
        let (line, cells) = (table.line(&self.rows[row]), self.rows[row].cells.join(" "));
        format!("taking line {line} as {role}: {cells:?}; see --header and --skip-rows")
    }

    /// The first row of data, if it looks like a header of years, or of the 0, 1, 2 that pandas writes.
    pub fn numbered_header(&self, skipped: usize) -> Option<&Row> {
        let mut rows = self.rows[skipped..].iter().filter(|row| !row.is_comment);
        let (first, second) = (rows.next()?, rows.next()?);
        let labels = Vec::from_iter(self.telling_cells(first).filter(|cell| !cell.is_empty()));
        let is_year = |cell: &String| matches!(cell.parse(), Ok(1900..=2100));
        let are_years =
            labels.iter().all(|cell| is_year(cell)) && !self.telling_cells(second).any(is_year);
        let are_positions = (0..).zip(&labels).all(|(at, cell)| cell.parse() == Ok(at))
            && (first.cells[0].is_empty() != second.cells[0].is_empty()
                || labels.len() > 1 && self.telling_cells(second).any(|cell| cell.contains('.')));
        (self.width() > 1 && !labels.is_empty() && (are_years || are_positions)).then_some(first)
    }
}
