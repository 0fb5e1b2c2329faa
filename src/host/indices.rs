//! Indices and positions of the caller's own type, which become the GPU's `u32` on their way.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use wgpu::WriteOnly;

use super::{Job, zeroed};
use crate::error::{Error, Result, check_at_most, check_len};
use crate::gpu::Recoding;

/// A type in which indices or positions may be held on the host: `usize`, or an integer of 8 to 64
/// bits. This trait is sealed.
pub trait IndexType: Pod + Send + Sync + sealed::Sealed {}

mod sealed {
    pub trait Sealed: Copy {
        const GREATEST_INDEX: usize;
        const IS_U32: bool;
        fn exact_index(self) -> i128;
        /// `u32::MAX`, which names no target, if it is out of range.
        fn narrow_index(self) -> u32;
        fn from_position(position: u32) -> Self;
    }
}

macro_rules! indices {
    ($($type:ty),*) => {$(
        impl IndexType for $type {}

        #[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "not for all types")]
        impl sealed::Sealed for $type {
            const GREATEST_INDEX: usize = <$type>::MAX as usize;
            const IS_U32: bool = <$type>::MAX as u64 == u32::MAX as u64;

            fn exact_index(self) -> i128 {
                self as i128
            }

            #[inline]
            fn narrow_index(self) -> u32 {
                self.try_into().unwrap_or(u32::MAX)
            }

            #[inline]
            fn from_position(position: u32) -> Self {
                position as Self
            }
        }
    )*};
}

indices!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

/// A slice of any [`IndexType`].
#[derive(Clone, Copy)]
pub(crate) struct IndexSlice<'a> {
    bytes: &'a [u8],
    narrowing: Recoding,
    is_u32: bool,
    exact: fn(&[u8]) -> i128,
}

impl<'a> IndexSlice<'a> {
    pub(crate) fn new<I: IndexType>(indices: &'a [I]) -> Self {
        Self {
            bytes: cast_slice(indices),
            narrowing: Recoding::of::<I, u32>(|to, from| Recoding::map(to, from, I::narrow_index)),
            is_u32: I::IS_U32,
            exact: |bytes| bytemuck::pod_read_unaligned::<I>(bytes).exact_index(),
        }
    }

    pub(crate) fn len(self) -> usize {
        self.bytes.len() / self.narrowing.from
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let size = self.narrowing.from;
        Self { bytes: &self.bytes[range.start * size..range.end * size], ..self }
    }

    fn exact_at(self, position: usize) -> i128 {
        (self.exact)(self.slice(position..position + 1).bytes)
    }

    /// Those at these positions, as the GPU would have them.
    pub(crate) fn gather(self, positions: &[u32]) -> Vec<u32> {
        if self.is_u32 {
            let indices: &[u32] = cast_slice(self.bytes);
            return positions.iter().map(|&at| indices[at as usize]).collect();
        }
        let narrow = |&at: &u32| self.exact_at(at as usize).try_into().unwrap_or(u32::MAX);
        positions.iter().map(narrow).collect()
    }

    /// As the GPU would have them. Only another type than `u32` is copied.
    pub(crate) fn narrow(self) -> Result<Cow<'a, [u32]>> {
        if self.is_u32 {
            return Ok(cast_slice(self.bytes).into());
        }
        let mut narrow = zeroed(self.len())?;
        (self.narrowing.run)(WriteOnly::from_mut(cast_slice_mut(&mut narrow)), self.bytes);
        Ok(narrow.into())
    }

    /// How many are not below `targets`, and the position of the first.
    pub(crate) fn bad(self, targets: usize) -> Result<(usize, Option<usize>)> {
        const BLOCK: usize = 1 << 14;
        let (mut count, mut first) = (0, None);
        let is_bad = |index: &u32| *index as usize >= targets;
        for start in (0..self.len()).step_by(BLOCK) {
            let block = self.slice(start..self.len().min(start + BLOCK)).narrow()?;
            count += block.iter().filter(|index| is_bad(index)).count();
            if count > 0 && first.is_none() {
                first = block.iter().position(is_bad).map(|at| start + at);
            }
        }
        Ok((count, first))
    }

    /// The error for the bad index at this position of the argument `name`.
    pub(crate) fn no_such_row(self, name: &'static str, position: usize, rows: usize) -> Error {
        Error::IndexOutOfRange { name, position, index: self.exact_at(position), rows }
    }

    /// The same for the argument `indices`.
    pub(crate) fn refusal(self, position: usize, targets: usize) -> Error {
        let index = self.exact_at(position);
        match index.try_into() {
            Ok(index) => Error::IndexPastEnd { position, index, targets },
            Err(_) => self.no_such_row("indices", position, targets),
        }
    }
}

/// The updates or rows that were left out because their indices are past the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were.
    pub count: usize,
    /// The lowest position of one.
    pub first: Option<usize>,
}

/// From the two words of a `report_into`.
impl From<[u32; 2]> for Skipped {
    fn from([count, first]: [u32; 2]) -> Self {
        Self { count: count as usize, first: (count > 0).then_some(first as usize) }
    }
}

impl Job<'_> {
    /// The argument `report`, after the steps so far. It waits for them.
    pub(crate) async fn skipped(&mut self) -> Result<Skipped> {
        self.read("report").await.map(|words| Skipped::from([words[0], words[1]]))
    }

    pub(crate) async fn upload_indices(
        &mut self,
        name: &'static str,
        indices: IndexSlice<'_>,
    ) -> Result<()> {
        let array = self.array(name)?;
        check_len(name, indices.len(), array.bytes as usize / 4)?;
        let narrowing = if indices.is_u32 { Recoding::NONE } else { indices.narrowing };
        self.transfers.upload(&array, [indices.bytes].into_iter(), narrowing).await
    }
}

/// What turns the GPU's positions, of which this is the greatest, into an `I`.
pub(crate) fn widening<I: IndexType>(greatest: usize) -> Result<Recoding> {
    check_at_most("the greatest position, for its type,", greatest, I::GREATEST_INDEX)?;
    let widening = Recoding::of::<u32, I>(|to, from| Recoding::map(to, from, I::from_position));
    Ok(if I::IS_U32 { Recoding::NONE } else { widening })
}
