//! How a flat array divides into the lines that an operation works along.

use crate::error::{Error, Result, check_at_least, check_at_most};

/// A dense row-major array seen along one axis, as `(outer, len, inner)`.
///
/// An operation treats each of the `outer * inner` lines of `len` elements on its own.
///
/// ```
/// use rankfold::Shape;
///
/// assert_eq!(Shape::along(&[100, 480, 640], 0)?, Shape::frames(100, 480 * 640));
/// assert_eq!(Shape::along(&[100, 480, 640], 2)?, Shape::rows(100 * 480, 640));
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    outer: usize,
    len: usize,
    inner: usize,
}

impl Shape {
    /// `outer` blocks, each of `len` steps along the axis, each step `inner` elements wide.
    pub const fn new(outer: usize, len: usize, inner: usize) -> Self {
        Self { outer, len, inner }
    }

    /// One line of `len` elements.
    pub const fn flat(len: usize) -> Self {
        Self::new(1, len, 1)
    }

    /// Contiguous rows of `len` elements. A stack stored pixel after pixel is `rows(pixels, frames)`.
    pub const fn rows(rows: usize, len: usize) -> Self {
        Self::new(rows, len, 1)
    }

    /// A stack stored frame after frame, seen along the frames.
    pub const fn frames(frames: usize, pixels: usize) -> Self {
        Self::new(1, frames, pixels)
    }

    /// An array with these dimensions, seen along `axis` (0 is the outermost).
    pub fn along(dimensions: &[usize], axis: usize) -> Result<Self> {
        let &len =
            dimensions.get(axis).ok_or(Error::NoSuchAxis { axis, dimensions: dimensions.len() })?;
        let product =
            |sizes: &[usize]| sizes.iter().fold(1, |all: usize, &size| all.saturating_mul(size));
        Ok(Self::new(product(&dimensions[..axis]), len, product(&dimensions[axis + 1..])))
    }

    /// The product of the dimensions before the axis.
    pub const fn outer(self) -> usize {
        self.outer
    }

    /// The length along the axis.
    pub const fn axis_len(self) -> usize {
        self.len
    }

    /// The product of the dimensions after the axis.
    pub const fn inner(self) -> usize {
        self.inner
    }

    /// The number of lines, `outer * inner`, saturating.
    pub const fn lines(self) -> usize {
        self.outer.saturating_mul(self.inner)
    }

    /// The number of elements, saturating.
    pub const fn elements(self) -> usize {
        self.lines().saturating_mul(self.len)
    }
}

pub(crate) fn check_width(width: usize) -> Result<()> {
    check_at_least("the width of a row", width, 1)?;
    check_at_most("the width of a row", width, i32::MAX as usize)
}

/// The rows in an array of `len` elements.
pub(crate) fn rows(name: &'static str, len: usize, width: usize) -> Result<usize> {
    check_width(width)?;
    if len.is_multiple_of(width) {
        Ok(len / width)
    } else {
        Err(Error::PartialRow { name, len, row_len: width })
    }
}

/// The segments that this many offsets describe.
pub(crate) fn segment_count(offsets: usize) -> Result<usize> {
    check_at_least("the number of offsets (one more than the segments)", offsets, 1)?;
    Ok(offsets - 1)
}

/// Checks the `n + 1` offsets of `n` segments over `len` elements.
pub(crate) fn check_offsets(offsets: &[u32], len: usize) -> Result<()> {
    segment_count(offsets.len())?;
    let mut previous = 0;
    for (position, &value) in offsets.iter().enumerate() {
        if value < previous {
            return Err(Error::FallingOffset { position, value, previous });
        }
        if value as usize > len {
            return Err(Error::OffsetPastEnd { position, value, len });
        }
        previous = value;
    }
    Ok(())
}
