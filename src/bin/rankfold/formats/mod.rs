//! File formats, one module each.

mod npy;
pub mod text;

use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Result, anyhow};

use crate::array::Array;

#[derive(Clone, Copy)]
pub enum Format {
    Npy,
}

const EXTENSIONS: &[(&str, Format)] = &[("npy", Format::Npy)];

impl Format {
    /// By the extension, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let extensions: Vec<_> =
                EXTENSIONS.iter().map(|(known, _)| format!(".{known}")).collect();
            anyhow!("the extension picks the format, and must be {}", extensions.join(" or "))
        })
    }

    pub fn read(self, path: &Path) -> Result<Array> {
        match self {
            Self::Npy => npy::read(path),
        }
    }

    pub fn write(self, out: impl Write + Seek, array: &Array) -> Result<()> {
        match self {
            Self::Npy => npy::write(out, array),
        }
    }
}
