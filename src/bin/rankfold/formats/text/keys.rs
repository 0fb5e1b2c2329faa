//! Puts a table's rows in groups by the cells of some columns, and the groups in the order of those.

use std::cmp::Ordering;

use anyhow::{Result, ensure};
use indexmap::IndexSet;

use super::number::Decimal;
use super::rows::Row;
use crate::array::{Exact, Scalar};

/// A fraction with more digits may have the `f64` of another.
const MOST_DIGITS: usize = 17;
/// What pandas takes for missing. Letter case counts, since `Na` and `Nan` are names.
const NO_KEY: &[&str] = &[
    "", "NA", "N/A", "n/a", "#N/A", "#N/A N/A", "#NA", "<NA>", "NaN", "nan", "-NaN", "-nan",
    "NULL", "null", "None", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN",
];

pub struct Keys {
    /// Empty if the table has no header.
    pub names: Vec<String>,
    /// The group of each row.
    pub groups: Vec<u32>,
    columns: Vec<Column>,
}

struct Column {
    /// The distinct keys, in order.
    labels: Vec<Label>,
    /// Each group's place among them, or until there are groups, each row's.
    places: Vec<u32>,
}

pub struct Label {
    pub text: Box<str>,
    /// Whether it is a number, and neither a code such as `007` nor among words.
    pub is_number: bool,
}

impl Keys {
    pub fn len(&self) -> usize {
        self.columns[0].places.len()
    }

    pub fn of_group(&self, group: usize) -> impl Iterator<Item = &Label> {
        self.columns.iter().map(move |column| &column.labels[column.places[group] as usize])
    }

    pub fn are_ascii(&self) -> bool {
        self.columns.iter().flat_map(|column| &column.labels).all(|label| label.text.is_ascii())
    }
}

/// Takes the keys row by row, and holds each distinct one once.
pub struct Gatherer<'a> {
    positions: &'a [usize],
    /// The cells of each column, and which of them each row has.
    columns: Vec<(IndexSet<Box<str>>, Vec<u32>)>,
    keyless: usize,
    /// Whether some bytes of the table were no UTF-8, so that different keys could look alike.
    is_spoilt: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(positions: &'a [usize], is_spoilt: bool) -> Self {
        Self {
            positions,
            columns: vec![Default::default(); positions.len()],
            keyless: 0,
            is_spoilt,
        }
    }

    /// `false` if the row lacks a key, and so is in no group.
    pub fn add(&mut self, row: &Row) -> Result<bool> {
        let cells = || self.positions.iter().map(|&column| row.cells[column].as_str());
        if cells().any(|cell| NO_KEY.contains(&cell)) {
            self.keyless += 1;
            return Ok(false);
        }
        for (cell, (distinct, rows)) in cells().zip(&mut self.columns) {
            let is_spoilt = self.is_spoilt && cell.contains(char::REPLACEMENT_CHARACTER);
            ensure!(
                !is_spoilt,
                "the key {cell:?} is not in UTF-8, to which iconv can convert a table"
            );
            ensure!(rows.len() < u32::MAX as usize, "at most {} rows can be grouped", u32::MAX);
            let known = distinct.get_index_of(cell);
            rows.push(known.unwrap_or_else(|| distinct.insert_full(cell.into()).0) as u32);
        }
        Ok(true)
    }

    /// `None` if no column holds keys.
    pub fn finish(
        self,
        names: Vec<String>,
        decimal: Option<Decimal>,
        notices: &mut Vec<String>,
    ) -> Option<Keys> {
        if self.keyless > 0 {
            notices.push(format!("skipping rows with no key ({})", self.keyless));
        }
        let sorted = |(cells, rows): (IndexSet<_>, _)| {
            Column::sorted(Vec::from_iter(cells), rows, decimal, notices)
        };
        let mut columns = Vec::from_iter(self.columns.into_iter().map(sorted));
        let (first, others) = columns.split_first()?;
        let (mut groups, mut len) = (first.places.clone(), first.labels.len());
        for column in others {
            let pairs = groups.iter().zip(&column.places).zip(0..);
            let mut pairs =
                Vec::from_iter(pairs.map(|((&group, &place), row)| ((group, place), row)));
            pairs.sort_unstable_by_key(|&(pair, _): &(_, u32)| pair);
            len = 0;
            for run in pairs.chunk_by(|a, b| a.0 == b.0) {
                run.iter().for_each(|&(_, row)| groups[row as usize] = len as u32);
                len += 1;
            }
        }
        for column in &mut columns {
            let of_rows = std::mem::replace(&mut column.places, vec![0; len]);
            groups
                .iter()
                .zip(of_rows)
                .for_each(|(&group, place)| column.places[group as usize] = place);
        }
        Some(Keys { names, groups, columns })
    }
}

impl Column {
    /// By value if all cells are numbers, of which equal ones are one key. Or else by code point.
    fn sorted(
        mut cells: Vec<Box<str>>,
        mut rows: Vec<u32>,
        decimal: Option<Decimal>,
        notices: &mut Vec<String>,
    ) -> Self {
        let numbers: Option<Vec<_>> = cells.iter().map(|cell| Number::of(cell, decimal)).collect();
        let number = |at: usize| numbers.as_ref().map(|numbers| numbers[at]);
        let by_value = |a, b| number(a).zip(number(b)).map_or(Ordering::Equal, |(a, b)| a.order(b));
        // Most comparisons end at a word that lies beside the position, and so miss no cache.
        let start = |at: usize| match number(at) {
            Some(number) => f64::nearest(number.value) as i64 as u64 ^ 1 << 63,
            None => u64::from_be_bytes(std::array::from_fn(|byte| {
                *cells[at].as_bytes().get(byte).unwrap_or(&0)
            })),
        };
        let mut order = Vec::from_iter((0..cells.len()).map(|at| (start(at), at)));
        order.sort_unstable_by(|&(one, a), &(other, b)| {
            one.cmp(&other).then_with(|| by_value(a, b)).then_with(|| cells[a].cmp(&cells[b]))
        });
        let order = Vec::from_iter(order.into_iter().map(|(_, at)| at));

        let plain = |at| number(at).filter(|number| number.is_plain).map(|number| number.value);
        let (mut labels, mut places, mut merged) = (Vec::new(), vec![0; cells.len()], None);
        for same in order.chunk_by(|&a, &b| plain(a).is_some() && plain(a) == plain(b)) {
            if let [one, other, ..] = *same {
                merged.get_or_insert_with(|| {
                    format!("{:?} and {:?} are one key", cells[one], cells[other])
                });
            }
            same.iter().for_each(|&at| places[at] = labels.len() as u32);
            let cell = std::mem::take(&mut cells[same[0]]);
            let text = match plain(same[0]) {
                // Results have a decimal point, and no grouped thousands.
                Some(value) if cell.parse() != Ok(f64::nearest(value)) => value.to_string().into(),
                _ => cell,
            };
            labels.push(Label { text, is_number: plain(same[0]).is_some() });
        }
        notices.extend(merged);
        rows.iter_mut().for_each(|row| *row = places[*row as usize]);
        Self { labels, places: rows }
    }
}

#[derive(Clone, Copy)]
struct Number {
    value: Exact,
    /// Whether the value is all that its cell says.
    is_plain: bool,
}

impl Number {
    fn of(cell: &str, decimal: Option<Decimal>) -> Option<Self> {
        let mark = decimal.unwrap_or(Decimal::Point);
        let (float, whole) =
            (mark.parse(cell).filter(|float| !float.is_nan())?, mark.parse_whole(cell));
        let digits = cell
            .trim_start_matches(['-', '0', '.', ','])
            .bytes()
            .take_while(|byte| !b"eE".contains(byte));
        let is_held = whole.is_some()
            || float.is_finite() && digits.filter(u8::is_ascii_digit).count() <= MOST_DIGITS;
        let is_code = matches!(cell.as_bytes(), [b'+', ..] | [b'0', b'0'..=b'9', ..]);
        let is_doubtful = decimal.is_none() && cell.contains(['.', ',']);
        let value = whole.map_or(Exact::Float(float), Exact::Integer);
        Some(Self { value, is_plain: is_held && !is_code && !is_doubtful })
    }

    fn order(self, other: Self) -> Ordering {
        let key = |Self { value, is_plain }| (f64::nearest(value), value.whole(), is_plain);
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}
