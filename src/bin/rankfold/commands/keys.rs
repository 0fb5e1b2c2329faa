//! What `sort`, `argsort`, `rank` and `top-k` share: an array of keys, seen along an axis.

use std::path::PathBuf;

use anyhow::Result;
use rankfold::Shape;

use super::axis::AxisFlag;
use crate::input::{Input, TextFlags};

#[derive(clap::Args)]
pub struct KeyFlags {
    /// The numbers to put in order
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    axis: AxisFlag,
}

impl KeyFlags {
    /// The keys, the axis counted from 0, and the shape along it.
    pub fn read(&self, text: &TextFlags) -> Result<(Input, usize, Shape)> {
        let input = text.read(&self.input)?;
        let axis = self.axis.of(&input)?;
        let shape = Shape::along(&input.array.shape, axis)?;
        Ok((input, axis, shape))
    }

    /// [`read`](Self::read), for a command that moves the keys: across a table, out from under their names.
    pub fn read_to_move(&self, text: &TextFlags) -> Result<(Input, usize, Shape)> {
        let (mut input, axis, shape) = self.read(text)?;
        if axis > 0 {
            input.origin.column_names.clear();
        }
        Ok((input, axis, shape))
    }
}

#[derive(clap::Args)]
pub struct OrderFlags {
    /// Put the largest first; ties still keep their order
    #[arg(long)]
    pub descending: bool,
    /// Where NaN goes, in either direction
    #[arg(long, value_enum, value_name = "WHERE", default_value_t = NanPlace::Last)]
    pub nan: NanPlace,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum NanPlace {
    First,
    Last,
}

/// Evaluates `body` with `keys` bound to the vector in some `Keys`, whatever its type.
macro_rules! with_keys {
    ($all:expr, |$keys:pat_param| $body:expr) => {
        match $all {
            $crate::convert::Keys::U32($keys) => $body,
            $crate::convert::Keys::I32($keys) => $body,
            $crate::convert::Keys::F32($keys) => $body,
            $crate::convert::Keys::U64($keys) => $body,
            $crate::convert::Keys::I64($keys) => $body,
            $crate::convert::Keys::F64($keys) => $body,
        }
    };
}
pub(super) use with_keys;
