//! How the caller's array divides into the lines that are sorted.

use std::sync::Arc;

use crate::error::{Error, Result, check_len};
use crate::gpu::{Context, GpuArray, RawArray, Work};
use crate::passes::order::Lines;
use crate::shape::{Shape, check_offsets};

/// Segment `s` is `offsets[s]..offsets[s + 1]`.
#[derive(Clone, Debug)]
pub(super) struct Segments {
    offsets: GpuArray<u32>,
    on_host: Option<Arc<[u32]>>,
    longest: usize,
}

impl Segments {
    pub(super) fn upload(gpu: &Context, offsets: &[u32]) -> Result<Self> {
        check_offsets(offsets, usize::MAX)?;
        let longest =
            offsets.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0);
        Ok(Self { offsets: gpu.upload(offsets)?, on_host: Some(offsets.into()), longest })
    }

    pub(super) fn on_gpu(offsets: &GpuArray<u32>) -> Self {
        Self { offsets: offsets.clone(), on_host: None, longest: usize::MAX }
    }

    /// Whether the segments are known to hold all of `len` elements.
    fn cover(&self, len: usize) -> Result<bool> {
        match self.on_host.as_deref() {
            Some(known @ [.., last]) if *last as usize > len => {
                check_offsets(known, len).map(|()| false)
            }
            Some(known @ [.., last]) => Ok(known[0] == 0 && *last as usize == len),
            _ if self.offsets.is_empty() => check_offsets(&[], len).map(|()| false),
            _ => Ok(false),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Layout {
    Whole,
    Rows(usize),
    Along(Shape),
    Segments(Segments),
    Counted(GpuArray<u32>),
    /// A builder cannot fail, so its error waits here for the call.
    Refused(Error),
}

/// A layout applied to an array.
#[derive(Clone, Copy)]
pub(super) struct Divided {
    pub lines: Lines,
    /// A line's length and the step between its elements, unless they are neighbours.
    pub strided: Option<(usize, usize)>,
    /// Whether every element is known to lie in a line.
    pub covered: bool,
}

impl Layout {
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

    /// Declares [`Self::array`] as the next argument of `work`.
    pub(super) fn divide(&self, work: &mut Work, len: usize) -> Result<Divided> {
        let (lines, strided, covered) = match self {
            Self::Refused(error) => return Err(error.clone()),
            Self::Counted(_) => (Lines::Counted(work.input::<u32>("count", 1)), None, false),
            Self::Segments(segments) => {
                let offsets = work.input::<u32>("offsets", segments.offsets.len());
                (Lines::Segments { offsets, longest: segments.longest }, None, segments.cover(len)?)
            }
            _ => {
                let shape = self.shape(len)?;
                let strided =
                    (len > 0 && shape.inner() > 1).then_some((shape.axis_len(), shape.inner()));
                (Lines::Rows(shape.axis_len()), strided, true)
            }
        };
        Ok(Divided { lines, strided, covered })
    }

    pub(super) fn array(&self) -> Option<&RawArray> {
        match self {
            Self::Segments(segments) => Some(segments.offsets.raw()),
            Self::Counted(count) => Some(count.raw()),
            _ => None,
        }
    }

    /// Checks offsets that only the GPU has, for a call that can report an error.
    pub(super) async fn check_on_host(&self, gpu: &Context, len: usize) -> Result<()> {
        match self {
            Self::Segments(Segments { offsets, on_host: None, .. }) => {
                check_offsets(&gpu.read_async(offsets).await?, len)
            }
            _ => Ok(()),
        }
    }
}
