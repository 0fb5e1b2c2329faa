//! What a result inherits from the file that it was computed from.

use std::sync::Arc;

use super::fits::Card;
use super::raw::Coding;
use super::text::Keys;

#[derive(Clone, Default)]
pub struct Origin {
    pub pixels: Pixels,
    pub eight_bit: bool,
    /// Then the file names no type for its numbers.
    pub is_text: bool,
    /// How the numbers are stored, if that is as integers with a scale, a zero or a blank.
    pub scaled: Option<Coding>,
    /// The cards of a FITS header that do not describe how its data is stored.
    pub cards: Vec<Card>,
    /// The header of a table.
    pub column_names: Vec<String>,
    /// The groups of a table's rows, each of which has a result.
    pub keys: Option<Arc<Keys>>,
}

/// What the last axes of an array mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pixels {
    /// The file is not a picture format.
    #[default]
    Unstated,
    /// Height and width.
    Grey,
    /// Height, width and channels.
    Channels,
}
