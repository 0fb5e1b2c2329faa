//! What a cell holds.

use std::str::FromStr;

/// The mark before a number's fraction. The other mark may group its thousands.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Missing,
    /// With one decimal mark or the other.
    Number,
    Text,
}

/// In any letter case.
const MISSING: &[&str] = &["", "NA", "N/A", "#N/A", "#NA", "<NA>", "NaN", "null", "None"];

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

impl Cell {
    pub fn of(cell: &str) -> Self {
        if is_missing(cell) {
            Self::Missing
        } else if Decimal::Point.parse(cell).or_else(|| Decimal::Comma.parse(cell)).is_some() {
            Self::Number
        } else {
            Self::Text
        }
    }
}

impl Decimal {
    /// The mark that a cell must have, if it is a number with only one of them.
    pub fn shown_by(cell: &str) -> Option<Self> {
        if !cell.contains(['.', ',']) {
            return None;
        }
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Point { "point" } else { "comma" }
    }

    pub fn parse(self, cell: &str) -> Option<f64> {
        self.parse_as(cell)
    }

    /// Every digit of a number that has no exponent, and no fraction but zeros.
    pub fn parse_whole(self, cell: &str) -> Option<i128> {
        let mark = if self == Self::Point { '.' } else { ',' };
        self.parse_as(cell.trim_end_matches('0').strip_suffix(mark).unwrap_or(cell))
    }

    fn parse_as<T: FromStr>(self, cell: &str) -> Option<T> {
        if (self == Self::Point || !cell.contains('.'))
            && let Ok(value) = cell.parse()
        {
            return Some(value);
        }
        let (mark, others) = if self == Self::Point { ('.', ",") } else { (',', ". ") };
        let cell = cell.replace('\u{2212}', "-");
        let (sign, digits) = cell.split_at(usize::from(cell.starts_with(['-', '+'])));
        let (whole, fraction) = digits.split_at(digits.find(mark).unwrap_or(digits.len()));
        let groups: Vec<_> = whole
            .split(|c| others.contains(c) || "'\u{2019}\u{a0}\u{2009}\u{202f}".contains(c))
            .collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let grouped = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.iter().all(|group| group.len() == 3)
                && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
            if !grouped {
                return None;
            }
        }
        format!("{sign}{}{}", groups.concat(), fraction.replacen(mark, ".", 1)).parse().ok()
    }
}
