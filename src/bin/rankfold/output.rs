//! Where results go. A file is replaced only by a whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::array::Array;
use crate::formats::{Format, text};

/// The flag that every command shares.
#[derive(clap::Args)]
pub struct OutputFlag {
    /// Write the result to this file rather than print it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl OutputFlag {
    pub fn open(&self) -> Result<Output> {
        self.output.as_deref().map_or(Ok(Output::Printed), Output::file)
    }
}

/// Open one before the work, so that a bad path is reported at once.
pub enum Output {
    Printed,
    File { format: Format, path: PathBuf },
}

impl Output {
    pub fn file(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let format = Format::of(path)?;
            // Through a link, the file that it points to is replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            if let Ok(existing) = fs::metadata(&path) {
                ensure!(existing.is_file(), "it is not a regular file");
            }
            // Not kept for the result, so that an interrupted run leaves nothing behind.
            temporary_beside(&path)?;
            Ok(Self::File { format, path })
        };
        open().with_context(|| cannot_write(path))
    }

    pub fn write(self, array: Array) -> Result<()> {
        write_together([(self, array)])
    }
}

/// Replaces no file until all are written.
pub fn write_together(results: impl IntoIterator<Item = (Output, Array)>) -> Result<()> {
    let (mut written, mut printed) = (Vec::new(), Vec::new());
    for (output, array) in results {
        match output {
            Output::Printed => printed.push(array),
            Output::File { format, path } => {
                let repeated = written.iter().any(|(_, earlier)| *earlier == path);
                ensure!(!repeated, "{} is named for two results", path.display());
                let temporary =
                    write_temporary(format, &path, &array).with_context(|| cannot_write(&path))?;
                written.push((temporary, path));
            }
        }
    }
    for (temporary, path) in written {
        temporary
            .persist(&path)
            .map_err(|failure| failure.error)
            .with_context(|| cannot_write(&path))?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    printed.iter().try_for_each(|array| text::write(&mut out, array))?;
    Ok(out.flush()?)
}

fn write_temporary(format: Format, path: &Path, array: &Array) -> Result<NamedTempFile> {
    let temporary = temporary_beside(path)?;
    let mut out = BufWriter::with_capacity(1 << 20, temporary.as_file());
    format.write(&mut out, array)?;
    out.flush()?;
    drop(out);
    if let Ok(existing) = fs::metadata(path) {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    Ok(temporary)
}

/// In the same folder, so that renaming is atomic, and with the permissions of any new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".rankfold-").make_in(folder, |path| File::create_new(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
