//! Tells a table's header from its title and its data, and finds the columns to read.

use anyhow::{Result, bail, ensure};

use super::Choices;
use super::number::Cell;
use super::rows::{Row, Table, body};

pub struct Layout {
    /// The cells in a row.
    pub width: usize,
    /// The rows before the data, comments included.
    pub skipped: usize,
    /// Those to read, from 0.
    pub columns: Vec<usize>,
    /// Their names, if there is a header.
    pub names: Option<Vec<String>>,
}

/// The first rows, and what most of them are like.
struct Sample {
    rows: Vec<Row>,
    /// For each column.
    is_text: Vec<bool>,
}

impl Layout {
    pub fn of(table: Table, choices: Choices, notices: &mut Vec<String>) -> Result<Self> {
        let sample = Sample::new(table.sample());
        let width = sample.width();
        let is_list = width == 1 || sample.rows.len() == 1;
        let wanted = choices.column.filter(|_| !(choices.column_is_shared && is_list));
        let first_data = sample.rows.iter().position(|row| sample.is_data(row));
        let mut above = &sample.rows[..first_data.unwrap_or(sample.rows.len())];
        // A title may look like data, as `Year,2024` does.
        if let Some(name) = wanted
            && let Some(header) = sample.first_naming(name)
            && header > above.len()
            && find_name(above, name, width)?.is_none()
        {
            let line = table.line(&sample.rows[header]);
            notices.push(format!(
                "taking line {line} as the header, and the numbers above it as a title"
            ));
            above = &sample.rows[..=header];
        }

        // Names that are numbers, such as years, are known for names only when one is asked for.
        let number = wanted.and_then(|wanted| wanted.parse::<usize>().ok());
        let searched = if number > Some(width) {
            &sample.rows[..sample.rows.len().min(above.len() + 1)]
        } else {
            above
        };
        let named = wanted.map(|name| find_name(searched, name, width)).transpose()?.flatten();
        let header = named.map(|(row, _)| row).or_else(|| sample.guess_header(above));
        let titles = above.iter().rposition(|row| sample.is_title(row));
        let skipped = header.or(titles).map_or(0, |row| row + 1);
        if named.is_none() {
            notices.extend(sample.doubt(table, header, skipped));
        }
        if header.is_none() {
            notices.extend(sample.numbered_header(skipped).map(|row| {
                format!(
                    "reading line {} as data; if it is the header, start it with \"# \"",
                    table.line(row)
                )
            }));
        }

        let header = header.map(|row| &sample.rows[row].cells[..width]);
        let columns = match (wanted, named, number) {
            (_, Some((_, column)), _) => vec![column],
            (_, _, Some(number)) if (1..=width).contains(&number) => vec![number - 1],
            (Some(wanted), ..) => {
                if let Some(row) =
                    above.iter().find(|row| row.cells.iter().any(|cell| cell == wanted))
                {
                    bail!(
                        "line {} names {wanted:?} among {} cells, but most lines have {width}",
                        table.line(row),
                        row.cells.len()
                    );
                }
                bail!("it has no column {wanted:?}, only {}", list(header, 0..width))
            }
            (None, ..) => sample.all_columns(header, skipped)?,
        };
        let names =
            header.map(|names| columns.iter().map(|&column| names[column].clone()).collect());
        Ok(Self { width, skipped, columns, names })
    }
}

/// The row and the column. Letter case counts only where it tells names apart.
fn find_name(rows: &[Row], name: &str, width: usize) -> Result<Option<(usize, usize)>> {
    let name = name.trim();
    for (at, row) in rows.iter().enumerate().rev().filter(|(_, row)| row.cells.len() >= width) {
        let name = if row.is_comment { name.trim_start_matches(['#', ' ']) } else { name };
        let matching = |same: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..width).filter(|&column| same(&row.cells[column])))
        };
        let mut columns = matching(&|cell| cell == name);
        if columns.is_empty() {
            columns = matching(&|cell| cell.to_lowercase() == name.to_lowercase());
        }
        match columns[..] {
            [] => {}
            [column] => return Ok(Some((at, column))),
            _ => bail!(
                "columns {} have the same name; give --column a number",
                list(Some(&row.cells), columns)
            ),
        }
    }
    Ok(None)
}

/// Columns by number, and by name if they have one.
fn list(names: Option<&[String]>, columns: impl IntoIterator<Item = usize>) -> String {
    const MOST: usize = 30;
    let describe = |column: usize| match names {
        Some(names) => format!("{} {:?}", column + 1, names[column]),
        None => (column + 1).to_string(),
    };
    let mut parts: Vec<_> = columns.into_iter().take(MOST + 1).map(describe).collect();
    if let Some(last) = parts.get_mut(MOST) {
        *last = "...".into();
    }
    parts.join(", ")
}

impl Sample {
    fn new(rows: Vec<Row>) -> Self {
        let body = body(&rows);
        let mut lens: Vec<_> = body.iter().map(|row| row.cells.len()).collect();
        lens.sort_unstable();
        let usual =
            lens.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(1, |run| run[0]);
        // A separator at the end of each line makes no column.
        let width = (1..usual).rfind(|&column| is_used(&rows, column)).map_or(1, |last| last + 1);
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

    fn width(&self) -> usize {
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

    fn is_title(&self, row: &Row) -> bool {
        !row.is_comment
            && row.cells.len() != self.width()
            && row.holds(Cell::Text)
            && !self.is_full(row)
    }

    /// Whether it has a cell for each column, and nothing more.
    fn is_full(&self, row: &Row) -> bool {
        row.cells.get(self.width()..).is_some_and(|extra| extra.iter().all(String::is_empty))
    }

    fn is_data(&self, row: &Row) -> bool {
        !row.is_comment
            && !self.is_title(row)
            && self.tells_of(row, Cell::Number)
            && !self.tells_of(row, Cell::Text)
    }

    /// The first row of words that has this one, in any letter case.
    fn first_naming(&self, name: &str) -> Option<usize> {
        let is_name = |cell: &String| {
            Cell::of(cell) == Cell::Text && cell.to_lowercase() == name.trim().to_lowercase()
        };
        let names = |row: &Row| {
            !row.is_comment && self.is_full(row) && self.telling_cells(row).any(is_name)
        };
        self.rows.iter().position(names)
    }

    /// The fullest row of words. Of several, a later one is a bad row of data, unless a gap sets it
    /// apart or there is only one column.
    fn guess_header(&self, above: &[Row]) -> Option<usize> {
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
    fn doubt(&self, table: Table, header: Option<usize>, skipped: usize) -> Option<String> {
        let last = &self.rows[skipped.checked_sub(1)?];
        let rival = self.width() == 1
            && self.rows[..skipped - 1].iter().any(|row| !row.is_comment)
            && last.empty_lines == 0;
        let role = if header.is_some() { "the header" } else { "a title" };
        (header.is_none() || rival || self.looks_numeric(last)).then(|| {
            format!("taking line {} as {role}: {:?}", table.line(last), last.cells.join(" "))
        })
    }

    /// The first row of data, if it looks like a header of years, or of the 0, 1, 2 that pandas writes.
    fn numbered_header(&self, skipped: usize) -> Option<&Row> {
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

    /// All but those of an empty margin. It is an error if any holds text.
    fn all_columns(&self, header: Option<&[String]>, skipped: usize) -> Result<Vec<usize>> {
        let first = (0..self.width())
            .find(|&column| is_used(&self.rows[skipped.saturating_sub(1)..], column));
        let columns = first.unwrap_or(0)..self.width();
        let (text, numbers): (Vec<_>, Vec<_>) =
            columns.clone().partition(|&column| self.is_text[column]);
        // Where no column holds numbers, the first bad cell says more.
        ensure!(
            text.is_empty() || numbers.is_empty(),
            "it has text in column {}; pick a column of numbers with --column: {}",
            list(header, text),
            list(header, numbers)
        );
        Ok(columns.collect())
    }
}

fn is_used(rows: &[Row], column: usize) -> bool {
    rows.iter()
        .any(|row| !row.is_comment && row.cells.get(column).is_some_and(|cell| !cell.is_empty()))
}
