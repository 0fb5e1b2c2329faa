//! File formats, one module each.

mod fits;
mod gzip;
#[cfg(test)]
mod mutations;
mod npy;
mod origin;
mod picture;
mod png;
mod raw;
pub mod text;
mod tiff;

use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

pub use self::fits::record_stack;
pub use self::npy::NO_TIME;
pub use self::origin::{BOTTOM_UP, Fact, Origin, Pixels, TOP_DOWN};
pub use self::raw::Raw;
use self::raw::Source;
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

/// What the user has said about a file.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    pub table: text::Choices<'a>,
    /// Of a FITS file: a name, or a number from 0.
    pub hdu: Option<&'a str>,
    /// Likewise, the one that marks missing samples. Or the mask of a PNG or a TIFF.
    pub mask: Option<&'a str>,
}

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
        let known = EXTENSIONS.iter().find(|(known, _)| has_extension(path, known));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let extensions: Vec<_> = EXTENSIONS.iter().map(|(known, _)| *known).collect();
            anyhow!("the extension picks the format, and must be one of .{}", extensions.join(" ."))
        })
    }

    /// An input may also be packed, by gzip or by fpack.
    pub fn of_input(path: &Path) -> Result<Self> {
        match path {
            _ if has_extension(path, "gz") => Self::of(&path.with_extension("")),
            _ if has_extension(path, "fz") => Ok(Self::Fits),
            _ => Self::of(path),
        }
    }

    pub fn open(self, path: &Path, choices: Choices) -> Result<Contents> {
        let is_packed = has_extension(path, "gz");
        let source = if is_packed { gzip::unpack(path)? } else { Source::Path(path.into()) };
        let mut contents = match self {
            Self::Npy => npy::open(&source)?,
            Self::Text(separator) => {
                let mut bytes = Vec::new();
                source.open()?.read_to_end(&mut bytes)?;
                let is_delimited = separator != ' ';
                return text::read(&bytes, text::Choices { is_delimited, ..choices.table });
            }
            Self::Png => png::read(source.open()?, choices.mask)?,
            Self::Tiff => tiff::read(source.open()?, choices.mask)?,
            Self::Fits => fits::open(&source, choices)?,
        };
        contents.origin.binary = Some(self);
        if is_packed {
            // Or each of many frames would keep a file open.
            contents.body = Body::Loaded(contents.body.load()?);
        }
        Ok(contents)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Tiff | Self::Fits)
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
            Self::Npy => npy::write(out, &array, origin),
            Self::Text(separator) => Ok(text::write(&mut out, &array, origin, separator)?),
            Self::Png => png::write(out, array, origin),
            Self::Tiff => tiff::write(out, &array, origin),
            Self::Fits => fits::write(out, array, origin),
        }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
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

    /// Reads the numbers, and changes them but not their shape.
    pub fn map(self, change: impl FnOnce(Array) -> Array) -> Result<Self> {
        let array = Array { integers: self.integers, ..Array::new(self.shape, self.body.load()?) };
        let Array { shape, data, integers } = change(array);
        Ok(Self { shape, body: Body::Loaded(data), integers, ..self })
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
