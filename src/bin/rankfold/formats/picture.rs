//! An array seen as pages of pixels.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::{BOTTOM_UP, Body, Contents, Fact, Pixels, TOP_DOWN};
use crate::array::{Array, Data, with_values};

pub struct Picture<'a> {
    /// The axes of its pages.
    pub outer: &'a [usize],
    pub height: u32,
    pub width: u32,
    pub channels: usize,
}

impl<'a> Picture<'a> {
    /// Where no input has said what the axes mean, a last one of up to 4 after two others is channels.
    pub fn of(shape: &'a [usize], pixels: Pixels) -> Result<Self> {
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
        Ok(Self { outer, height: height as u32, width: width as u32, channels })
    }

    /// Without an axis for a single channel.
    pub fn shape(&self) -> (Vec<usize>, Pixels) {
        let mut shape = self.outer.to_vec();
        shape.extend([self.height as usize, self.width as usize]);
        shape.extend((self.channels > 1).then_some(self.channels));
        (shape, if self.channels > 1 { Pixels::Channels } else { Pixels::Grey })
    }

    /// Of a PNG or a TIFF, with samples of so many bits.
    pub fn contents(&self, data: Data, bits: usize, orientation: Option<u16>) -> Contents {
        let ((shape, pixels), kind) = (self.shape(), data.kind());
        let mut contents = Contents::new(shape, Body::Loaded(data), pixels);
        let order = match orientation.unwrap_or(1) {
            1 => TOP_DOWN.into(),
            4 => BOTTOM_UP.into(),
            other => format!("turned or mirrored (code {other})"),
        };
        contents.origin.state_depth(kind, bits);
        contents.origin.facts.insert(Fact::Orientation, order);
        contents.origin.orientation = orientation;
        contents
    }
}

/// `hidden` has a flag for each pixel, or none. They are missing if the user has asked for the `mask`.
pub fn masked(mut contents: Contents, hidden: &[bool], mask: Option<&str>) -> Result<Contents> {
    let is_known = mask.is_none_or(|name| name.eq_ignore_ascii_case("MASK"));
    ensure!(is_known, "it has no HDUs; --mask MASK names its own mask, or its transparent pixels");
    if !hidden.contains(&true) {
        return Ok(contents);
    }
    if mask.is_none() {
        let notice =
            "its masked or transparent pixels count like any other; --mask MASK leaves them out";
        contents.notices.push(notice.into());
        return Ok(contents);
    }
    contents.map(|array| {
        let channels = array.data.len() / hidden.len();
        array.without(&Vec::from_iter(
            hidden.iter().flat_map(|&is| std::iter::repeat_n(is, channels)),
        ))
    })
}

/// For each pixel of so many bytes, whether those of its alpha are 0.
pub fn transparent(bytes: &[u8], pixel: usize, alpha: Range<usize>) -> impl Iterator<Item = bool> {
    bytes.chunks(pixel).map(move |pixel| pixel[alpha.clone()].iter().all(|&byte| byte == 0))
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

impl Array {
    /// With the order along one axis reversed.
    pub fn flipped(mut self, axis: usize) -> Self {
        let (rows, row) = (self.shape[axis], self.shape[axis + 1..].iter().product::<usize>());
        with_values!(&mut self.data, |values| {
            for page in values.chunks_mut(rows * row) {
                page.reverse();
                page.chunks_mut(row).for_each(<[_]>::reverse);
            }
        });
        for (at, _) in &mut self.integers {
            let from = *at / row % rows;
            *at = *at - from * row + (rows - 1 - from) * row;
        }
        self.integers.sort_unstable();
        self
    }
}
