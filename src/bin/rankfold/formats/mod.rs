//! File formats, one module each.

mod fits;
#[cfg(test)]
mod mutations;
mod npy;
mod origin;
mod picture;
mod png;
mod raw;
pub mod text;
mod tiff;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

pub use self::origin::{Origin, Pixels};
pub use self::raw::Raw;
use crate::array::{Array, Data, Dtype};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Npy,
    /// With this separator on output. On input, the text itself shows which it has.
    Text(char),
    Png,
    Tiff,
    Fits,
}

const EXTENSIONS: &[(&str, Format)] = &[
    ("npy", Format::Npy),
    ("csv", Format::Text(',')),
    ("tsv", Format::Text('\t')),
    ("txt", Format::Text(' ')),
    ("dat", Format::Text(' ')),
    ("png", Format::Png),
    ("tif", Format::Tiff),
    ("tiff", Format::Tiff),
    ("fits", Format::Fits),
    ("fit", Format::Fits),
    ("fts", Format::Fits),
];

/// A file whose header has been read and checked against its length.
pub struct Contents {
    pub shape: Vec<usize>,
    pub body: Body,
    /// As [`Array::integers`].
    pub integers: Vec<(usize, i128)>,
    pub origin: Origin,
    /// What the user should know about how it was read.
    pub notices: Vec<String>,
}

pub enum Body {
    Loaded(Data),
    /// Still on disk, where any part can be read by itself.
    Raw(Raw),
}

impl Format {
    /// By the extension, in any letter case. `-` is text.
    pub fn of(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Text(' '));
        }
        ensure!(!path.is_dir(), "it is a folder");
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let extensions: Vec<_> = EXTENSIONS.iter().map(|(known, _)| *known).collect();
            anyhow!("the extension picks the format, and must be one of .{}", extensions.join(" ."))
        })
    }

    pub fn open(self, path: &Path, choices: text::Choices) -> Result<Contents> {
        match self {
            Self::Npy => npy::open(path),
            Self::Text(_) => text::read(&fs::read(path)?, choices),
            Self::Png => png::read(File::open(path)?),
            Self::Tiff => tiff::read(File::open(path)?),
            Self::Fits => fits::open(path),
        }
    }

    /// The type in which this format stores a result, unless the user names one.
    pub fn dtype_for(self, result: Dtype, origin: &Origin) -> Dtype {
        match (self, result) {
            (Self::Png | Self::Tiff | Self::Fits, Dtype::Bool) | (Self::Png, Dtype::U8) => {
                Dtype::U8
            }
            (Self::Png, Dtype::F32) if origin.eight_bit => Dtype::U8,
            (Self::Png, _) => Dtype::U16,
            (Self::Fits, Dtype::F16) => Dtype::F32,
            _ => result,
        }
    }

    pub fn check_holds(self, dtype: Dtype) -> Result<()> {
        match self {
            Self::Png => ensure!(
                matches!(dtype, Dtype::U8 | Dtype::U16),
                "PNG holds u8 or u16, not {}",
                dtype.name()
            ),
            Self::Fits => ensure!(dtype != Dtype::F16, "FITS has no f16"),
            _ => {}
        }
        Ok(())
    }

    /// The format must [hold](Self::check_holds) the array's type.
    pub fn write(self, mut out: impl Write + Seek, array: Array, origin: &Origin) -> Result<()> {
        match self {
            Self::Npy => npy::write(out, &array),
            Self::Text(separator) => Ok(text::write(&mut out, &array, origin, separator)?),
            Self::Png => png::write(out, array, origin.pixels),
            Self::Tiff => tiff::write(out, &array, origin.pixels),
            Self::Fits => fits::write(out, array, origin),
        }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Contents {
    fn new(shape: Vec<usize>, body: Body, pixels: Pixels) -> Self {
        let eight_bit = body.dtype().size() == 1;
        Self {
            shape,
            body,
            integers: Vec::new(),
            origin: Origin { pixels, eight_bit, ..Origin::default() },
            notices: Vec::new(),
        }
    }
}

impl Body {
    pub fn dtype(&self) -> Dtype {
        match self {
            Self::Loaded(data) => data.dtype(),
            Self::Raw(raw) => raw.dtype(),
        }
    }

    pub fn load(self) -> Result<Data> {
        match self {
            Self::Loaded(data) => Ok(data),
            Self::Raw(raw) => raw.read_all(),
        }
    }
}
