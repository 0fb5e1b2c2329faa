//! What `sort`, `argsort`, `rank` and `top-k` share: an array of keys, seen along an axis.

use std::path::PathBuf;

use anyhow::Result;
use rankfold::Shape;

use super::axis::AxisFlag;
use crate::array::{Array, Data, Dtype};
use crate::input::{Input, ReadFlags};
use crate::integers::Levels;

#[derive(clap::Args)]
pub struct KeyFlags {
    /// The numbers to put in order
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    axis: AxisFlag,
}

/// What turns keys back into the input's numbers.
pub struct Restorer {
    dtype: Dtype,
    /// Long integers that the data only nears are ordered by their positions among these.
    levels: Option<Levels>,
}

impl KeyFlags {
    /// The keys, the axis counted from 0, and the shape along it.
    pub fn read(&self, reading: &ReadFlags) -> Result<(Input, usize, Shape, Restorer)> {
        let mut input = reading.read(&self.input)?;
        let (axis, array) = (self.axis.of(&input)?, &mut input.array);
        let shape = Shape::along(&array.shape, axis)?;
        let levels = (!array.integers.is_empty()).then(|| Levels::of(array.exact()));
        if let Some(levels) = &levels {
            let key = |number| levels.position(number).map_or(f64::NAN, |at| at as f64);
            *array = Array::new(array.shape.clone(), Vec::from_iter(array.exact().map(key)));
        }
        let dtype = array.data.dtype();
        Ok((input, axis, shape, Restorer { dtype, levels }))
    }

    /// [`read`](Self::read), for a command that moves the keys: across a table, out from under their names.
    pub fn read_to_move(&self, reading: &ReadFlags) -> Result<(Input, usize, Shape, Restorer)> {
        let (mut input, axis, shape, restorer) = self.read(reading)?;
        if axis > 0 {
            input.origin.column_names.clear();
        }
        Ok((input, axis, shape, restorer))
    }
}

impl Restorer {
    pub fn array(&self, shape: Vec<usize>, keys: Data) -> Array {
        let Some(Levels(levels)) = &self.levels else {
            return Array::new(shape, keys.cast_to(self.dtype));
        };
        let mut floats = keys.cast::<f64>();
        let present = floats.iter().enumerate().filter(|(_, key)| !key.is_nan());
        let integers = Vec::from_iter(present.map(|(at, &key)| (at, levels[key as usize])));
        integers.iter().for_each(|&(at, integer)| floats[at] = integer as f64);
        Array { integers, ..Array::new(shape, floats) }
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
