//! Where results go. A file is replaced only by a whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tempfile::NamedTempFile;

use crate::array::{Array, Dtype, Kind};
use crate::convert::Losses;
use crate::formats::{Format, Origin, is_standard_stream, text};
use crate::terminal;
use crate::timing::Stage;

/// The flags about writing that every command shares.
#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct OutputFlags {
    /// Write the result to this file (.npy, .csv, .tsv, .txt, .png, .tif or .fits) rather than print it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Store the result as this type, rounded to nearest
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

    /// The output, and the one for a second result if a flag has named it.
    pub fn open_with(&self, second: Option<&Path>) -> Result<(Output, Option<Output>)> {
        let (first, second) =
            (self.open()?, second.map(|path| Output::new(path, None)).transpose()?);
        if let Some(second) = &second {
            ensure!(first.path != second.path, "{} is named for two results", first.name);
        }
        Ok((first, second))
    }
}

pub struct Output {
    /// For messages.
    name: String,
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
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
            let path = resolved(path)?;
            if let Ok(existing) = fs::metadata(&path) {
                ensure!(existing.is_file(), "it is not a regular file");
                ensure!(!existing.permissions().readonly(), "it is read-only");
            }
            // Not kept for the result, so that an interrupted run leaves nothing behind.
            temporary_beside(&path)?;
            Ok((format, path))
        };
        let (format, path) = check().with_context(|| cannot_write(&name))?;
        Ok(Self { name, path: Some(path), format, dtype })
    }

    pub fn replaces(&self, file: &Path) -> bool {
        self.path.is_some() && self.path == fs::canonicalize(file).ok()
    }

    pub fn write(self, array: Array, origin: &Origin) -> Result<()> {
        write_together([(self, array)], origin)
    }

    /// The array in the type in which it is stored.
    fn converted(&self, Array { shape, data }: Array, origin: &Origin) -> Array {
        let dtype = self.dtype.unwrap_or_else(|| self.format.dtype_for(data.dtype(), origin));
        let (name, type_name) = (&self.name, dtype.name());
        if self.format == Format::Png && !origin.eight_bit && data.is_normalized() {
            terminal::notice(format_args!(
                "{name}: no result is above 1 and PNG holds whole numbers, so it is all but black; use .tif or .fits"
            ));
        }
        let (data, Losses { nan, out_of_range }) = data.round_to(dtype);
        if nan > 0 {
            terminal::notice(format_args!(
                "{name}: {type_name} has no NaN, so 0 is written for {nan} of the results"
            ));
        }
        if out_of_range > 0 {
            let stored = if dtype.kind() == Kind::Float { "infinity" } else { "its nearest end" };
            terminal::notice(format_args!(
                "{name}: {type_name} has too small a range, so {stored} is written for {out_of_range} of the results"
            ));
        }
        Array::new(shape, data)
    }

    fn write_temporary(&self, path: &Path, array: Array, origin: &Origin) -> Result<NamedTempFile> {
        let temporary = temporary_beside(path)?;
        let mut out = BufWriter::with_capacity(1 << 20, temporary.as_file());
        self.format.write(&mut out, array, origin)?;
        out.flush()?;
        drop(out);
        if let Ok(existing) = fs::metadata(path) {
            temporary.as_file().set_permissions(existing.permissions())?;
            // Or a crash could lose the old contents and the new.
            temporary.as_file().sync_all()?;
        }
        Ok(temporary)
    }
}

/// Replaces no file until all results are written.
pub fn write_together(
    results: impl IntoIterator<Item = (Output, Array)>,
    origin: &Origin,
) -> Result<()> {
    terminal::show_activity("writing");
    Stage::Writing.measure(|| {
        let (mut written, mut printed) = (Vec::new(), None);
        for (output, array) in results {
            let array = output.converted(array, origin);
            if let Some(path) = output.path.clone() {
                let temporary = output.write_temporary(&path, array, origin);
                written.push((
                    temporary.with_context(|| cannot_write(&output.name))?,
                    path,
                    output.name,
                ));
            } else {
                printed = Some(array);
            }
        }
        match printed.as_ref().map_or(Ok(()), print) {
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

fn print(array: &Array) -> io::Result<()> {
    terminal::end_progress();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    text::write(&mut out, array, ' ')?;
    out.flush()
}

/// Through a link, the file that it points to is replaced.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        Ok(fs::canonicalize(folder_of(&path))?.join(path.file_name().unwrap_or_default()))
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// In the same folder, so that renaming is atomic, and with the permissions of any new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".rankfold-")
        .make_in(folder_of(path), |path| File::create_new(path))
}

fn cannot_write(name: &str) -> String {
    format!("cannot write {name}")
}
