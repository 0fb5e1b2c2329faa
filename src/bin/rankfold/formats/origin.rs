//! What a file says of its numbers, and what a result inherits of that.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fits::{self, Card};
use super::raw::Coding;
use super::text::Keys;
use super::{Format, tiff};
use crate::array::{Exact, Kind};

#[derive(Clone, Default)]
pub struct Origin {
    /// `None` for text, which names no type for its numbers.
    pub binary: Option<Format>,
    pub pixels: Pixels,
    /// A letter for each axis of a TIFF's pages, such as T for times, Z for slices or C for channels.
    pub page_axes: String,
    pub eight_bit: bool,
    /// How the numbers are stored, if that is as integers with a scale, a zero or a blank.
    pub scaled: Option<Coding>,
    /// The sample that the file says is missing.
    pub no_data: Option<Exact>,
    /// Those that the file states, in words.
    pub facts: BTreeMap<Fact, String>,
    /// The cards of a FITS header that do not describe how its data is stored.
    pub cards: Vec<Card>,
    pub tiff: tiff::Carried,
    /// Of a PNG.
    pub pixel_size: Option<png::PixelDimensions>,
    /// Of a PNG or a TIFF, by their code.
    pub orientation: Option<u16>,
    /// The type of a .npy file of dates or durations.
    pub time: Option<npyz::TypeStr>,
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

/// Something on which frames must agree for their numbers to be alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Unit,
    Depth,
    Orientation,
    Coordinates,
    PixelSize,
    Axes,
    BandNames,
    Mosaic,
    ImageName,
}

/// Values of [`Fact::Orientation`], as FITS spells them.
pub const TOP_DOWN: &str = "TOP-DOWN";
pub const BOTTOM_UP: &str = "BOTTOM-UP";
/// The value of a fact where it matters that a file does not state it.
pub const UNSTATED: &str = "none";

impl Fact {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Depth => "bit depth",
            Self::Orientation => "orientation",
            Self::Coordinates => "coordinates",
            Self::PixelSize => "pixel size",
            Self::Axes => "axes",
            Self::BandNames => "band names",
            Self::Mosaic => "Bayer pattern",
            Self::ImageName => "name of the HDU",
        }
    }
}

impl Origin {
    pub fn is_text(&self) -> bool {
        self.binary.is_none()
    }

    pub fn state(&mut self, fact: Fact, value: Option<impl ToString>) {
        self.facts.extend(value.map(|value| (fact, value.to_string())));
    }

    pub fn state_depth(&mut self, kind: Kind, bits: usize) {
        let depth = if kind == Kind::Float { "floats".into() } else { format!("{bits} bits") };
        self.facts.insert(Fact::Depth, depth);
    }

    pub fn stated(&self, fact: Fact) -> Option<&str> {
        self.facts.get(&fact).map(String::as_str).filter(|&value| value != UNSTATED)
    }

    /// The axis of a picture's rows, in an array of so many axes. That of its columns is the next.
    pub fn row_axis(&self, axes: usize) -> Option<usize> {
        match self.pixels {
            Pixels::Unstated => None,
            Pixels::Grey => axes.checked_sub(2),
            Pixels::Channels => axes.checked_sub(3),
        }
    }

    /// For a result that has combined this axis of so many.
    pub fn remove_axis(&mut self, axis: usize, axes: usize) {
        let is_of_pixels = self.row_axis(axes).is_some_and(|rows| (rows..rows + 2).contains(&axis));
        fits::remove_axis(&mut self.cards, axes - axis, is_of_pixels);
        if is_of_pixels {
            let Self { binary, pixels, eight_bit, no_data, .. } = *self;
            let cards = std::mem::take(&mut self.cards);
            *self = Self { binary, pixels, eight_bit, no_data, cards, ..Self::default() };
        } else if axis < self.page_axes.len() {
            self.page_axes.remove(axis);
        } else if axis + 1 == axes && self.pixels == Pixels::Channels {
            self.pixels = Pixels::Grey;
        }
    }

    /// For counts, ranks and positions.
    pub fn without_unit(&self) -> Self {
        let mut origin = Self { no_data: None, time: None, ..self.clone() };
        origin.cards.retain(|card| card.keyword() != "BUNIT");
        origin.facts.remove(&Fact::Unit);
        origin
    }

    /// The names of the facts that a picture in this format does not take over.
    pub fn lost_in(&self, format: Format) -> Vec<&'static str> {
        let is_kept = |fact, value| match fact {
            Fact::Depth | Fact::Axes | Fact::ImageName => true,
            Fact::Orientation if value == TOP_DOWN => true,
            Fact::Orientation if self.orientation.is_some() => format != Format::Fits,
            Fact::Unit | Fact::BandNames if format == Format::Tiff => false,
            _ => self.binary == Some(format),
        };
        let is_lost = |&fact: &Fact| self.stated(fact).is_some_and(|value| !is_kept(fact, value));
        self.facts
            .keys()
            .copied()
            .filter(|fact| format.is_picture() && is_lost(fact))
            .map(Fact::name)
            .collect()
    }
}
