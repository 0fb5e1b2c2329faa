//! Tables of numbers as people save them: CSV, TSV and plain text.

mod keys;
mod layout;
mod number;
mod read;
mod rows;
mod sample;
mod separator;
#[cfg(test)]
mod tests;
mod write;

pub use keys::Keys;
pub use number::Decimal;
pub use read::read;
pub use rows::Separator;
pub use write::write;

/// What the user has said about a table.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// A name, or a number from 1.
    pub column: Option<&'a str>,
    /// Whether `column` may be meant for another input, and so is ignored by a plain list.
    pub column_is_shared: bool,
    /// The columns that name each row's group.
    pub keys: &'a [String],
    /// Whether it matters only which cells of `column` are missing, so that they may hold text.
    pub only_counts: bool,
    /// Whether the file's name says that spaces separate nothing.
    pub is_delimited: bool,
    pub decimal: Option<Decimal>,
    pub layout: Stated,
}

/// What is otherwise told from the first rows.
#[derive(Clone, Copy, Default)]
pub struct Stated {
    pub separator: Option<Separator>,
    pub skipped_lines: usize,
    pub has_header: Option<bool>,
}
