//! An array seen as pages of pixels.

use anyhow::{Result, ensure};

use super::Pixels;
use crate::array::{Array, Data, with_values};

pub struct Picture {
    pub pages: usize,
    pub height: u32,
    pub width: u32,
    pub channels: usize,
}

impl Picture {
    /// Where no input has said what the axes mean, a last one of up to 4 after two others is channels.
    pub fn of(shape: &[usize], pixels: Pixels) -> Result<Self> {
        let (outer, height, width, channels) = match (shape, pixels) {
            ([outer @ .., height, width, channels @ ..=4], Pixels::Channels | Pixels::Unstated)
            | ([outer @ .., height, width, channels @ ..=255], Pixels::Channels) => {
                (outer, *height, *width, *channels)
            }
            ([outer @ .., height, width], _) => (outer, *height, *width, 1),
            (row, _) => (&[][..], 1, row.iter().product(), 1),
        };
        let fits = !shape.contains(&0) && i32::try_from(height.max(width)).is_ok();
        ensure!(fits, "a picture cannot have the shape {shape:?}");
        Ok(Self {
            pages: outer.iter().product(),
            height: height as u32,
            width: width as u32,
            channels,
        })
    }

    /// Without an axis for a single page or a single channel.
    pub fn shape(&self) -> (Vec<usize>, Pixels) {
        let mut shape = Vec::from_iter((self.pages != 1).then_some(self.pages));
        shape.extend([self.height as usize, self.width as usize]);
        shape.extend((self.channels > 1).then_some(self.channels));
        (shape, if self.channels > 1 { Pixels::Channels } else { Pixels::Grey })
    }
}

/// From `(channels, height, width)` to `(height, width, channels)`.
pub fn interleaved(mut array: Array) -> Array {
    array.data = transposed(&array.data, array.shape[0]);
    array.shape.rotate_left(1);
    array
}

/// From `(height, width, channels)` to `(channels, height, width)`.
pub fn planar(mut array: Array) -> Array {
    array.data = transposed(&array.data, array.shape[0] * array.shape[1]);
    array.shape.rotate_right(1);
    array
}

/// The columns of a matrix with this many rows, one after another.
fn transposed(data: &Data, rows: usize) -> Data {
    let columns = data.len().checked_div(rows).unwrap_or(0);
    with_values!(data, |values| {
        let column = |at| values[at..].iter().step_by(columns).copied();
        Vec::from_iter((0..columns).flat_map(column)).into()
    })
}
