//! An array read from a file.

use std::path::Path;

use anyhow::{Context, Result};

use crate::array::Array;
use crate::formats::Format;

pub struct Input {
    /// The file, for messages.
    pub name: String,
    pub array: Array,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let array = Format::of(path).and_then(|format| format.read(path));
        Ok(Self { array: array.with_context(|| format!("cannot read {name}"))?, name })
    }
}
