//! Where results go, and in which type.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tempfile::NamedTempFile;

use crate::array::{Array, Dtype};
use crate::formats::{Format, NO_TIME, Origin, is_standard_stream, text};
use crate::timing::Stage;
use crate::{replacement, rounding, terminal};

/// The flags about writing that every command shares.
#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct OutputFlags {
    /// Write the result to this file (.npy, .csv, .tsv, .txt, .png, .tif or .fits) rather than print it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Store the result as this type, rounded to nearest; f64 or i64 keeps the digits of a wide input
    #[arg(long, value_name = "TYPE", value_parser = dtype_parser())]
    dtype: Option<Dtype>,
}

/// Takes numpy's names too.
fn dtype_parser() -> impl TypedValueParser<Value = Dtype> {
    const ALIASES: [(Dtype, &str); 11] = [
        (Dtype::U8, "uint8"),
        (Dtype::U16, "uint16"),
        (Dtype::U32, "uint32"),
        (Dtype::U64, "uint64"),
        (Dtype::I8, "int8"),
        (Dtype::I16, "int16"),
        (Dtype::I32, "int32"),
        (Dtype::I64, "int64"),
        (Dtype::F16, "float16"),
        (Dtype::F32, "float32"),
        (Dtype::F64, "float64"),
    ];
    let values = ALIASES.map(|(dtype, alias)| PossibleValue::new(dtype.name()).alias(alias));
    PossibleValuesParser::new(values).try_map(|name| {
        let named = ALIASES.iter().find(|(dtype, alias)| name == dtype.name() || name == *alias);
        named.map(|&(dtype, _)| dtype).ok_or("no such type")
    })
}

impl OutputFlags {
    /// Call it before the work, so that a bad path is reported at once.
    pub fn open(&self) -> Result<Output> {
        Output::new(self.output.as_deref().unwrap_or(Path::new("-")), self.dtype)
    }

    /// The output, and one for each further result that a flag has named.
    pub fn open_with<const N: usize>(
        &self,
        paths: [&Option<PathBuf>; N],
    ) -> Result<(Output, [Option<Output>; N])> {
        let (first, mut others) = (self.open()?, [const { None }; N]);
        for (at, path) in paths.into_iter().enumerate() {
            let Some(path) = path else { continue };
            let other = Output::new(path, None)?;
            let is_new = others.iter().flatten().chain([&first]).all(|it| it.path != other.path);
            ensure!(is_new, "{} is named for two results", other.name);
            others[at] = Some(other);
        }
        Ok((first, others))
    }
}

pub struct Output {
    /// For messages.
    name: String,
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
    /// `None` until it is known, and for text that has the results as they come.
    dtype: Option<Dtype>,
}

impl Output {
    fn new(path: &Path, dtype: Option<Dtype>) -> Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self {
                name: "standard output".into(),
                path: None,
                format: Format::of(path)?,
                dtype,
            });
        }
        let name = path.display().to_string();
        let check = || -> Result<_> {
            let format = Format::of(path)?;
            dtype.map(|dtype| format.check_holds(dtype)).transpose()?;
            let path = replacement::resolved(path)?;
            if let Ok(existing) = fs::metadata(&path) {
                ensure!(existing.is_file(), "it is not a regular file");
                ensure!(!existing.permissions().readonly(), "it is read-only");
            }
            // Not kept for the result, so that a run that is killed at work leaves nothing behind.
            replacement::begin(&path)?;
            Ok((format, path))
        };
        let (format, path) = check().with_context(|| cannot_write(&name))?;
        Ok(Self { name, path: Some(path), format, dtype })
    }

    pub fn replaces(&self, file: &Path) -> bool {
        self.path.is_some() && self.path == fs::canonicalize(file).ok()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.format, Format::Text(_))
    }

    pub fn dtype(&self) -> Option<Dtype> {
        self.dtype
    }

    pub fn write(self, array: Array, origin: &Origin) -> Result<()> {
        write_together([(self, array, origin.clone())])
    }

    /// Gives a binary file this type, or its format's nearest, unless it has one already.
    pub fn store_as(&mut self, usual: Dtype, origin: &Origin) {
        // Dates lie far from 0, where `f32` is too coarse for them.
        let usual = if origin.time.is_some() && usual == Dtype::F32 { Dtype::F64 } else { usual };
        if !self.is_text() {
            self.dtype.get_or_insert(self.format.dtype_for(usual, origin));
        }
    }

    /// [`store_as`](Self::store_as), but in a wider type where `usual` would change an integer.
    pub fn widen(&mut self, usual: Dtype, results: &Array, origin: &Origin) {
        let holds = |&dtype: &Dtype| results.exact().all(|result| result.fits(dtype));
        let is_free = self.dtype.is_none() && !matches!(self.format, Format::Text(_) | Format::Png);
        if is_free && results.data.dtype() != usual && !holds(&usual) {
            let wider = Dtype::number(usual.kind(), 8).into_iter().chain([
                Dtype::I64,
                Dtype::U64,
                Dtype::F64,
            ]);
            let (dtype, rounded) = wider
                .into_iter()
                .find(holds)
                .map_or((Dtype::F64, ", which rounds some"), |dtype| (dtype, ""));
            terminal::notice(format_args!(
                "{}: {} cannot hold every result, so they are widened to {}{rounded}; see --dtype",
                self.name,
                usual.name(),
                dtype.name()
            ));
            self.dtype = Some(dtype);
        }
        self.store_as(usual, origin);
    }

    /// The results that `compute` makes for the type that is stored: `f32` in a binary file and `own` in
    /// text, unless the user has named one. It gives that type if it can, and else all the digits it has.
    pub fn round_once(
        &mut self,
        own: Dtype,
        origin: &Origin,
        mut compute: impl FnMut(Dtype) -> Result<Array>,
    ) -> Result<Array> {
        self.store_as(Dtype::F32, origin);
        let results = compute(self.dtype.unwrap_or(own))?;
        let data = &results.data;
        // Only a second run can tell what the first has lost, so it is made where that may matter.
        if data.dtype() == Dtype::F32
            && (data.has_infinity() || self.dtype.is_some() && rounding::is_coarse(data, own))
        {
            rounding::notice_losses(&self.name, &compute(Dtype::F64)?, data);
        }
        Ok(results)
    }

    /// Leaves in `origin` what the file can hold, and says what it cannot.
    fn fit(&mut self, origin: &mut Origin) {
        let (name, lost) = (&self.name, origin.lost_in(self.format));
        if !lost.is_empty() {
            let lost = lost.join(" and ");
            terminal::notice(format_args!("{name}: it does not keep the input's {lost}"));
        }
        origin.no_data.take_if(|_| self.format != Format::Tiff);
        // Results that have been given a type are no longer the input's times.
        if origin.time.is_some() && self.format == Format::Npy && self.dtype.is_none() {
            (self.dtype, origin.no_data) = (Some(Dtype::I64), Some(NO_TIME));
        } else if let Some(unit) = origin.time.take().and_then(|time| time.time_units()) {
            terminal::notice(format_args!(
                "{name}: the input's times are counted in {unit}, and dates from 1970"
            ));
        }
    }

    /// The array in the type in which it is stored.
    fn converted(&mut self, mut results: Array, origin: &mut Origin) -> Array {
        self.fit(origin);
        let is_chosen = self.dtype.is_some();
        self.store_as(results.data.dtype(), origin);
        let Some(dtype) = self.dtype else { return results };
        if let Some(mark) = origin.no_data {
            (results, origin.no_data) = rounding::with_gaps_marked(results, dtype, mark);
        }
        if !is_chosen && !results.integers.is_empty() {
            results.notice_lost_digits();
        }
        if dtype == results.data.dtype() && results.integers.is_empty() {
            return results;
        }
        let name = &self.name;
        if self.format == Format::Png && !origin.eight_bit && results.data.is_normalized() {
            terminal::notice(format_args!(
                "{name}: no result is above 1 and PNG holds whole numbers, so it is all but black; use .tif or .fits"
            ));
        }
        let stored = rounding::round(&results, dtype);
        rounding::notice_losses(name, &results, &stored);
        Array::new(results.shape, stored)
    }

    fn write_temporary(&self, path: &Path, array: Array, origin: &Origin) -> Result<NamedTempFile> {
        let temporary = replacement::begin(path)?;
        let mut out = BufWriter::with_capacity(1 << 20, temporary.as_file());
        self.format.write(&mut out, array, origin)?;
        out.flush()?;
        drop(out);
        replacement::finish(temporary.as_file(), path)?;
        Ok(temporary)
    }
}

/// Replaces no file until all results are written.
pub fn write_together(results: impl IntoIterator<Item = (Output, Array, Origin)>) -> Result<()> {
    terminal::show_activity("writing");
    Stage::Writing.measure(|| {
        let (mut written, mut printed) = (Vec::new(), None);
        for (mut output, array, mut origin) in results {
            let array = output.converted(array, &mut origin);
            if let Some(path) = output.path.clone() {
                let temporary = output.write_temporary(&path, array, &origin);
                written.push((
                    temporary.with_context(|| cannot_write(&output.name))?,
                    path,
                    output.name,
                ));
            } else {
                printed = Some((array, origin));
            }
        }
        match printed.as_ref().map_or(Ok(()), |(array, origin)| print(array, origin)) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            printed => printed.with_context(|| cannot_write("standard output"))?,
        }
        for (temporary, path, name) in written {
            temporary
                .persist(path)
                .map_err(|failure| failure.error)
                .with_context(|| cannot_write(&name))?;
        }
        Ok(())
    })
}

fn print(array: &Array, origin: &Origin) -> io::Result<()> {
    terminal::end_progress();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    text::write(&mut out, array, origin, ' ')?;
    out.flush()
}

fn cannot_write(name: &str) -> String {
    format!("cannot write {name}")
}
