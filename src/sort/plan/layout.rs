//! How the caller's array divides into the lines that are sorted.

use std::sync::Arc;

use crate::element::Format;
use crate::error::{Error, Result, check_len};
use crate::passes::order::Lines;
use crate::plan::{Region, Work};
use crate::shape::{Shape, check_offsets, segment_count};

#[derive(Clone, Debug)]
pub(in crate::sort) enum Layout {
    Whole,
    Rows(usize),
    Along(Shape),
    /// Segment `s` is `offsets[s]..offsets[s + 1]`, of an argument with this many `offsets`.
    Segments {
        offsets: usize,
        on_host: Option<Arc<[u32]>>,
        longest: usize,
    },
    /// As many keys as the argument `count` says.
    Counted,
    /// A builder cannot fail, so its error waits here for the call.
    Refused(Error),
}

/// A layout applied to an array.
#[derive(Clone, Copy)]
pub(super) struct Divided {
    pub lines: Lines,
    /// The array's shape, unless the elements of a line are neighbours.
    pub strided: Option<Shape>,
    /// Whether every element is known to lie in a line.
    pub covered: bool,
}

impl Layout {
    pub(in crate::sort) fn segments(offsets: &[u32]) -> Result<Self> {
        check_offsets(offsets, usize::MAX)?;
        let longest =
            offsets.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0);
        Ok(Self::Segments { offsets: offsets.len(), on_host: Some(offsets.into()), longest })
    }

    pub(in crate::sort) fn segments_on_gpu(offsets: usize) -> Self {
        Self::Segments { offsets, on_host: None, longest: usize::MAX }
    }

    /// The shape of `len` keys in any layout that has one.
    pub(super) fn shape(&self, len: usize) -> Result<Shape> {
        match *self {
            Self::Rows(row_len) if !len.is_multiple_of(row_len) => {
                Err(Error::PartialRow { name: "keys", len, row_len })
            }
            Self::Rows(row_len) => Ok(Shape::rows(len / row_len.max(1), row_len)),
            Self::Along(shape) => check_len("keys", len, shape.elements()).map(|()| shape),
            _ => Ok(Shape::flat(len)),
        }
    }

    pub(super) fn count(&self, work: &mut Work) -> Option<Region> {
        work.count(matches!(self, Self::Counted))
    }

    /// Declares the layout's own argument, if it has one.
    pub(super) fn divide(&self, work: &mut Work, len: usize) -> Result<Divided> {
        let (lines, strided, covered) = match self {
            Self::Refused(error) => return Err(error.clone()),
            Self::Counted => {
                (self.count(work).map_or(Lines::Rows(len), Lines::Counted), None, false)
            }
            &Self::Segments { offsets, ref on_host, longest } => {
                segment_count(offsets)?;
                let offsets = work.input("offsets", Format::U32, offsets)?;
                let covered = on_host.as_deref().map_or(Ok(false), |known| cover(known, len))?;
                (Lines::Segments { offsets, longest }, None, covered)
            }
            Self::Whole | Self::Rows(_) | Self::Along(_) => {
                let shape = self.shape(len)?;
                (
                    Lines::Rows(shape.axis_len()),
                    (len > 0 && shape.inner() > 1).then_some(shape),
                    true,
                )
            }
        };
        Ok(Divided { lines, strided, covered })
    }
}

/// Whether offsets that do not fall hold all of `len` elements.
fn cover(offsets: &[u32], len: usize) -> Result<bool> {
    let last = offsets[offsets.len() - 1] as usize;
    if last > len {
        check_offsets(offsets, len)?;
    }
    Ok(offsets[0] == 0 && last == len)
}
