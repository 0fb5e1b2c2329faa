//! Arrays read from files.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use clap::builder::BoolishValueParser;

use crate::array::{Array, Exact, Kind, Scalar, with_values};
use crate::formats::text::{self, Decimal, Separator, Stated};
use crate::formats::{Choices, Contents, Format, Origin, is_standard_stream};
use crate::missing::MissingFlag;
use crate::terminal;
use crate::timing::Stage;

/// The flags about reading that every command shares.
#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct ReadFlags {
    /// Read one column of a table: a name, or a number from 1. With two inputs, give it once for each
    #[arg(long, value_name = "C")]
    column: Vec<String>,
    /// The decimal mark of a table, where its numbers leave that open
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// What separates a table's cells: a character, tab or space [default: told from its rows]
    #[arg(long, value_name = "C")]
    delimiter: Option<Separator>,
    /// Pass over so many lines at the top of a table, such as a title or units
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip_rows: usize,
    /// Whether the first row of a table names its columns [default: told from its rows]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Read this image of a FITS file: a name, or a number from 0. With two inputs, give it once for each
    #[arg(long, value_name = "N|NAME")]
    hdu: Vec<String>,
    /// Take samples for missing where this HDU is not 0; MASK is also a TIFF's mask, or transparency
    #[arg(long, value_name = "HDU")]
    mask: Option<String>,
}

pub struct Input {
    /// The file, for messages.
    pub name: String,
    pub array: Array,
    pub origin: Origin,
    /// The integer that stands for a missing sample.
    pub missing: Option<Exact>,
}

/// A file whose numbers may still be on disk.
pub struct Opened {
    pub name: String,
    pub contents: Contents,
    /// The sample that means missing, in this file's own type.
    pub missing: Option<Exact>,
}

impl ReadFlags {
    /// For a command's one input, or for each of its frames.
    pub fn choices(&self, path: &Path) -> Result<Choices<'_>> {
        ensure!(self.column.len() <= 1, "--column is given more than once, but one column is read");
        ensure!(self.hdu.len() <= 1, "--hdu is given more than once, but one image is read");
        let column = self.column.first().map(String::as_str);
        ensure!(
            column.is_none() || may_be_table(path),
            "--column is for tables of text, which {} is not",
            path.display()
        );
        let (hdu, mask) = (self.hdu.first().map(String::as_str), self.mask.as_deref());
        Ok(Choices { table: text::Choices { column, ..self.without_column() }, hdu, mask })
    }

    fn without_column(&self) -> text::Choices<'_> {
        let (separator, skipped_lines, has_header) = (self.delimiter, self.skip_rows, self.header);
        let layout = Stated { separator, skipped_lines, has_header };
        text::Choices { decimal: self.decimal, layout, ..Default::default() }
    }

    pub fn read(&self, path: &Path) -> Result<Input> {
        Input::read(path, self.choices(path)?)
    }

    /// A file that a flag names, to which only `--decimal` applies.
    pub fn read_whole(&self, path: &Path) -> Result<Input> {
        let table = text::Choices { decimal: self.decimal, ..Default::default() };
        Input::read(path, Choices { table, ..Choices::default() })
    }

    /// Indices or offsets, and then values. A single column is for each input that has several.
    pub fn read_pair(
        &self,
        first: &Path,
        second: &Path,
        missing: &MissingFlag,
    ) -> Result<(Input, Input)> {
        let whole = self.without_column();
        let tables = match &self.column[..] {
            [] => [whole; 2],
            [column] => {
                ensure!(
                    may_be_table(first) || may_be_table(second),
                    "--column is for tables of text, which neither input is"
                );
                ensure!(
                    first != second,
                    "both inputs are {}, so give --column twice, once for each",
                    name_of(first)
                );
                let column_is_shared = may_be_table(first) && may_be_table(second);
                [text::Choices { column: Some(column), column_is_shared, ..whole }; 2]
            }
            [one, other] => {
                [one, other].map(|column| text::Choices { column: Some(column), ..whole })
            }
            _ => bail!("--column is given more than twice, but there are two inputs"),
        };
        let hdus = match &self.hdu[..] {
            [] => [None; 2],
            [hdu] if Format::of_input(second).ok() == Some(Format::Fits) => [None, Some(&**hdu)],
            [hdu] => [Some(&**hdu), None],
            [one, other] => [Some(&**one), Some(&**other)],
            _ => bail!("--hdu is given more than twice, but there are two inputs"),
        };
        Ok((
            Input::read(first, Choices { table: tables[0], hdu: hdus[0], mask: None })?,
            missing.read(
                second,
                Choices { table: tables[1], hdu: hdus[1], mask: self.mask.as_deref() },
            )?,
        ))
    }
}

/// A file of no known format gets a better error when it is opened.
fn may_be_table(path: &Path) -> bool {
    matches!(Format::of_input(path), Ok(Format::Text(_)) | Err(_))
}

fn name_of(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn cannot_read(name: &str) -> String {
    format!("cannot read {name}")
}

/// Kept, so that two inputs can be columns of it.
fn standard_input() -> io::Result<&'static [u8]> {
    static BYTES: OnceLock<Vec<u8>> = OnceLock::new();
    if let Some(bytes) = BYTES.get() {
        return Ok(bytes);
    }
    let mut stream = io::stdin().lock();
    if stream.is_terminal() {
        terminal::end_progress();
    }
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(BYTES.get_or_init(|| bytes))
}

impl Opened {
    pub fn new(path: &Path, choices: Choices) -> Result<Self> {
        let name = name_of(path);
        let open = || {
            if !is_standard_stream(path) {
                // A missing file is the likelier mistake, as with a pattern that matches nothing.
                path.metadata()?;
            }
            let format = Format::of_input(path)?;
            ensure!(choices.hdu.is_none() || format == Format::Fits, "--hdu is for FITS files");
            ensure!(
                choices.mask.is_none() || format.is_picture(),
                "--mask is for FITS, TIFF and PNG files"
            );
            if is_standard_stream(path) {
                return text::read(standard_input()?, choices.table);
            }
            format.open(path, choices)
        };
        let contents = open().with_context(|| cannot_read(&name))?;
        Ok(Self { name, contents, missing: None })
    }

    pub fn say_notices(&self) {
        for notice in &self.contents.notices {
            terminal::notice(format_args!("{}: {notice}", self.name));
        }
    }

    /// Floats get NaN in place of a missing sample. Integers stay as they are, and the input carries it.
    pub fn load(self) -> Result<Input> {
        self.say_notices();
        let Contents { shape, body, integers, origin, .. } = self.contents;
        let data = body.load().with_context(|| cannot_read(&self.name))?;
        let (mut array, mut missing) =
            (Array { integers, ..Array::new(shape, data) }, self.missing);
        if let Some(sample) = missing.take_if(|_| array.data.kind() == Kind::Float) {
            array.mark_missing(sample);
        }
        Ok(Input { name: self.name, array, origin, missing })
    }
}

impl Input {
    pub fn opened_by(open: impl FnOnce() -> Result<Opened>) -> Result<Self> {
        terminal::show_activity("reading");
        Stage::Reading.measure(|| open()?.load())
    }

    /// For numbers that are no samples, of which none can be left out.
    fn read(path: &Path, choices: Choices) -> Result<Self> {
        let mut input = Self::opened_by(|| Opened::new(path, choices))?;
        if let Some(value) = input.origin.no_data.take()
            && input.array.exact().any(|own| own == value)
        {
            terminal::notice(format_args!(
                "{}: it marks {value} as no data, but here that is a number like any other",
                input.name
            ));
        }
        Ok(input)
    }

    /// The numbers, as floats with NaN if an integer stands for missing ones.
    pub fn into_marked(self) -> Array {
        let Some(missing) = self.missing.filter(|_| self.array.has_gaps(self.missing)) else {
            return self.array;
        };
        let mut floats = self.array.into_f64();
        floats.mark_missing(missing);
        floats
    }

    /// It is an error if `T` cannot hold a value.
    pub fn into_integers<T: Scalar + Pod>(self) -> Result<Vec<T>> {
        let Self { name, array, .. } = self;
        if array.data.dtype() == T::DTYPE {
            return Ok(array.data.cast());
        }
        Stage::Reading.measure(|| {
            let misfit = with_values!(&array.data, |values| {
                let position = values.iter().position(|value| !value.exact().fits(T::DTYPE));
                position.map(|position| (position, format!("{:?}", values[position])))
            });
            if let Some((position, value)) = misfit {
                let [least, most] = [f64::MIN, f64::MAX].map(|end| T::nearest(Exact::Float(end)));
                bail!(
                    "{name}: element {position} is {value}, but it must fit {}: a whole number from {least:?} to {most:?}",
                    T::DTYPE.name()
                );
            }
            Ok(array.values().into())
        })
    }
}
