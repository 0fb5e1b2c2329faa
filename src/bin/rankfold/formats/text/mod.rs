//! Tables of numbers as people save them: CSV, TSV and plain text.

mod layout;
mod number;
mod read;
mod rows;
mod separator;
#[cfg(test)]
mod tests;
mod write;

pub use number::Decimal;
pub use read::read;
pub use write::{write, write_names};

/// What the user has said about a table.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// A name, or a number from 1.
    pub column: Option<&'a str>,
    /// Whether `column` may be meant for another input, and so is ignored by a plain list.
    pub column_is_shared: bool,
    pub decimal: Option<Decimal>,
}
