//! Finds where a table's data starts, and the columns to read.

use anyhow::{Result, bail, ensure};

use super::Choices;
use super::rows::{Row, Table};
use super::sample::Sample;
use crate::terminal;

pub struct Layout {
    /// The cells in a row.
    pub width: usize,
    /// The rows before the data, comments included.
    pub skipped: usize,
    /// Those of the numbers, from 0.
    pub columns: Vec<usize>,
    pub key_columns: Vec<usize>,
    /// Of all columns, if there is a header.
    pub names: Option<Vec<String>>,
}

impl Layout {
    pub fn of(table: Table, choices: Choices, notices: &mut Vec<String>) -> Result<Self> {
        let mut sample = Sample::new(table);
        let (width, has_header) = (sample.width(), choices.layout.has_header);
        let is_list = width == 1 || sample.rows.len() == 1;
        let column = choices.column.filter(|_| !(choices.column_is_shared && is_list));
        let keys = || choices.keys.iter().map(String::as_str);
        let (wanted, has_keys) = (|| column.into_iter().chain(keys()), !choices.keys.is_empty());
        let year = wanted().find(|wanted| wanted.parse().ok() > Some(width));
        // The header is known by a name, where one is given.
        let name = wanted().find(|wanted| wanted.parse::<usize>().is_err());

        if has_header.unwrap_or(name.is_some())
            && let Some(row) = sample.complete_header(name)
        {
            let line = table.line(row);
            notices.push(format!(
                "line {line} is a name short, so the first column is taken for row names; see --delimiter"
            ));
        }
        let first = sample.stated_header();
        // How well a row serves as the header. A comment does so best just above the data.
        let merit = |(at, row): &(usize, &Row)| {
            let has = |name: &&str| {
                !matches!(find_name(std::slice::from_ref(row), name, width), Ok(None))
            };
            let is_header = sample.is_full(row) && name.as_ref().is_some_and(has);
            is_header.then(|| (wanted().filter(has).count(), !row.is_comment || *at == first))
        };
        let best = |rows| <[Row]>::iter(rows).enumerate().rev().max_by_key(merit);
        // Names above a row of units are among the lines that are skipped to pass that.
        let passed = Table { text: &table.text[..table.start], start: 0, ..table }.sample();
        let rival = sample.rows.get(first).filter(|row| !sample.is_data(row));
        let above =
            best(&passed).filter(|above| merit(above) > rival.and_then(|row| merit(&(first, row))));
        let (header, skipped) = match has_header {
            _ if above.is_some() => (None, 0),
            Some(false) => (None, 0),
            Some(true) => {
                ensure!(
                    sample.rows.get(first).is_some_and(|row| row.cells.len() >= width),
                    "its first row has no name for each of {width} columns; pass a title with --skip-rows"
                );
                (Some(first), first + 1)
            }
            // Keys and counted cells may be any text, so only a name tells a header from them.
            None => match best(&sample.rows).filter(|row| has_keys && merit(row).is_some()) {
                Some((at, _)) => (Some(at), at + 1),
                None => find_header(table, &sample, name.or(year).or(column), has_keys, notices)?,
            },
        };
        // What lies above may have been the header, or rows of keys.
        let is_doubtful = |row: &Row| !row.is_comment || name.is_none() && sample.is_full(row);
        let doubted = header.filter(|&at| has_keys && sample.rows[..at].iter().any(is_doubtful));
        notices.extend(doubted.map(|at| sample.taking(table, at, "the header")));
        notices.dedup();

        let header = above.map(|(_, row)| row).or(header.map(|row| &sample.rows[row]));
        let names = header.map(|row| &row.cells[..width]);
        let find = |wanted: &str| {
            let named = find_name(header.map_or(&[], std::slice::from_ref), wanted, width)?;
            let numbered = wanted.parse().ok().filter(|number| (1..=width).contains(number));
            if let Some(column) =
                named.map(|(_, column)| column).or(numbered.map(|number| number - 1))
            {
                return Ok(column);
            }
            match sample.rows[..skipped]
                .iter()
                .find(|row| row.cells.iter().any(|cell| cell == wanted))
            {
                Some(row) if row.cells.len() != width => bail!(
                    "line {} names {wanted:?} among {} cells, but most lines have {width}; see --delimiter",
                    table.line(row),
                    row.cells.len()
                ),
                _ => bail!("it has no column {wanted:?}, only {}", list(names, 0..width)),
            }
        };
        let columns = match column {
            Some(wanted) => vec![find(wanted)?],
            None => all_columns(table, &sample, names, skipped)?,
        };
        let key_columns = keys().map(find).collect::<Result<_>>()?;
        Ok(Self { width, skipped, columns, key_columns, names: names.map(<[_]>::to_vec) })
    }

    pub fn names_of(&self, columns: &[usize]) -> Vec<String> {
        self.names
            .iter()
            .flat_map(|names| columns.iter().map(|&column| names[column].clone()))
            .collect()
    }
}

/// The row of the header if there is one, and the number of rows before the data.
fn find_header(
    table: Table,
    sample: &Sample,
    wanted: Option<&str>,
    has_keys: bool,
    notices: &mut Vec<String>,
) -> Result<(Option<usize>, usize)> {
    let (rows, width) = (&sample.rows, sample.width());
    let first_data = rows.iter().position(|row| sample.is_data(row));
    let mut above = &rows[..first_data.unwrap_or(rows.len())];
    if let Some(name) = wanted
        && let Some(header) = sample.first_naming(name)
        && header > above.len()
        && find_name(above, name, width)?.is_none()
    {
        // A title may look like data, as `Year,2024` does.
        notices.push(sample.taking(table, header, "the header"));
        above = &rows[..=header];
    }

    // Names that are numbers, such as years, are known for names only when one is asked for.
    let is_numeric_name = wanted.and_then(|wanted| wanted.parse().ok()) > Some(width);
    let searched = &rows[..rows.len().min(above.len() + usize::from(is_numeric_name))];
    if let Some((row, _)) =
        wanted.map(|name| find_name(searched, name, width)).transpose()?.flatten()
    {
        return Ok((Some(row), row + 1));
    }
    let header = sample.guess_header(above);
    let titles = above.iter().rposition(|row| sample.is_title(row));
    let skipped = header.or(titles).map_or(0, |row| row + 1);
    notices.extend(sample.doubt(table, header, skipped, has_keys));
    if header.is_none() {
        notices.extend(sample.numbered_header(skipped).map(|row| {
            format!(
                "reading line {} as data; if it is the header, give --header yes",
                table.line(row)
            )
        }));
    }
    Ok((header, skipped))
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
                "columns {} have the same name; give a number instead",
                list(Some(&row.cells), columns)
            ),
        }
    }
    Ok(None)
}

/// Columns by number, and by name if they have one.
fn list(names: Option<&[String]>, columns: impl IntoIterator<Item = usize>) -> String {
    let describe = |column: usize| match names {
        Some(names) => format!("{} {:?}", column + 1, names[column]),
        None => (column + 1).to_string(),
    };
    terminal::list(columns.into_iter().map(describe))
}

/// All but those of an empty margin. It is an error if any holds text.
fn all_columns(
    table: Table,
    sample: &Sample,
    names: Option<&[String]>,
    skipped: usize,
) -> Result<Vec<usize>> {
    let columns =
        table.used_columns(skipped.saturating_sub(1), sample.width()).start..sample.width();
    let (text, numbers): (Vec<_>, Vec<_>) =
        columns.clone().partition(|&column| sample.is_text[column]);
    // Where no column holds numbers, the first bad cell says more.
    ensure!(
        text.is_empty() || numbers.is_empty(),
        "it has text in column {}; pick a column of numbers with --column: {}",
        list(names, text),
        list(names, numbers)
    );
    Ok(columns.collect())
}
