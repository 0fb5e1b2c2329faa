//! Typed ranges of GPU buffers.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use wgpu::BufferUsages;

use super::launch::{SLOT_BYTES, Span};
use crate::element::Element;
use crate::error::{Error, Result};

/// A typed range of a GPU buffer. It is a handle: a clone refers to the same memory.
///
/// Make one with [`Context::upload`](crate::Context::upload) or
/// [`Context::zeros`](crate::Context::zeros), or wrap a buffer of your own with
/// [`from_buffer`](Self::from_buffer).
#[derive(Clone, Debug)]
pub struct GpuArray<T> {
    raw: RawArray,
    /// Whether the rest of the last word belongs to no other element.
    padded: bool,
    element: PhantomData<T>,
}

/// A [`GpuArray`] without its type.
#[derive(Clone, Debug)]
pub(crate) struct RawArray {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub bytes: u64,
}

impl RawArray {
    /// Whether a kernel may view the array as `vec4u`s, reading the last one whole.
    pub(crate) fn is_vector_aligned(&self) -> bool {
        self.offset.is_multiple_of(16)
            && self.offset + self.bytes.next_multiple_of(16) <= self.buffer.size()
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let end = (self.offset + self.bytes).min(other.offset + other.bytes);
        self.buffer == other.buffer && self.offset.max(other.offset) < end
    }

    /// Exactly its bytes, where offsets must be multiples of `alignment`, or else why they cannot be bound.
    pub(crate) fn exact_span(&self, alignment: u64) -> Result<Span<'_>, String> {
        let Self { ref buffer, offset, bytes } = *self;
        if bytes == 0 {
            Err("it is empty, and WGSL has no empty arrays; leave the dispatch out".into())
        } else if !offset.is_multiple_of(alignment) {
            Err(format!(
                "it starts at byte {offset} of its buffer; align it to a multiple of {alignment} \
                 bytes, or bind a range that starts at one and pass the difference as a uniform"
            ))
        } else if !bytes.is_multiple_of(4) {
            Err(format!("it has {bytes} bytes; pad it to a multiple of 4"))
        } else {
            Ok(Span { buffer, offset, size: bytes })
        }
    }

    /// Fills the array through wgpu's own staging, padding the last word with zeros.
    pub(crate) fn write(&self, queue: &wgpu::Queue, bytes: &[u8]) {
        let (words, tail) = bytes.split_at(bytes.len() & !3);
        if !words.is_empty() {
            queue.write_buffer(&self.buffer, self.offset, words);
        }
        if !tail.is_empty() {
            let mut last = [0; 4];
            last[..tail.len()].copy_from_slice(tail);
            queue.write_buffer(&self.buffer, self.offset + words.len() as u64, &last);
        }
    }

    pub(crate) fn require(&self, usage: BufferUsages) -> Result<()> {
        match usage.difference(self.buffer.usage()).iter_names().next() {
            Some((usage, _)) => Err(Error::MissingUsage { usage }),
            None => Ok(()),
        }
    }
}

/// The arrays of a call, under the names by which its plan declares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments(Vec<(&'static str, RawArray)>);

impl Arguments {
    /// Takes the place of any array with that name.
    pub(crate) fn insert(&mut self, name: &'static str, array: &RawArray) {
        self.0.retain(|(known, _)| *known != name);
        self.0.push((name, array.clone()));
    }

    pub(crate) fn get(&self, name: &str) -> Result<&RawArray> {
        self.find(name).ok_or_else(|| Error::internal(format!("no array was given as `{name}`")))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&RawArray> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, array)| array)
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.find(name).is_some()
    }
}

impl<T: Element> GpuArray<T> {
    /// `len` elements of `buffer`, from `byte_offset`, which must be a multiple of their size.
    ///
    /// The buffer needs the usage `STORAGE`. GPUs address whole 32-bit words, so it must also hold
    /// all of the word in which the last element lies.
    pub fn from_buffer(buffer: &wgpu::Buffer, byte_offset: u64, len: usize) -> Result<Self> {
        let alignment = size_of::<T>() as u64;
        if !byte_offset.is_multiple_of(alignment) {
            return Err(Error::Misaligned { offset: byte_offset, alignment });
        }
        let end = byte_offset.saturating_add((len as u64).saturating_mul(alignment));
        let end = end.checked_next_multiple_of(4).unwrap_or(u64::MAX);
        if end > buffer.size() {
            return Err(Error::OutOfRange { start: byte_offset, end, len: buffer.size() });
        }
        let array = Self::within(buffer.clone(), byte_offset, len);
        array.raw.require(BufferUsages::STORAGE)?;
        Ok(array)
    }

    fn within(buffer: wgpu::Buffer, offset: u64, len: usize) -> Self {
        let bytes = len as u64 * size_of::<T>() as u64;
        Self { raw: RawArray { buffer, offset, bytes }, padded: false, element: PhantomData }
    }

    /// The only array in `buffer`.
    pub(crate) fn owning(buffer: wgpu::Buffer, len: usize) -> Self {
        Self { padded: true, ..Self::within(buffer, 0, len) }
    }

    pub(crate) fn is_padded(&self) -> bool {
        self.padded
    }

    /// The elements in `range`, in the same memory.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        if start > end || end > self.len() {
            return Err(Error::OutOfRange {
                start: start as u64,
                end: end as u64,
                len: self.len() as u64,
            });
        }
        let offset = self.raw.offset + start as u64 * size_of::<T>() as u64;
        Ok(Self::within(self.raw.buffer.clone(), offset, end - start))
    }

    /// The same bytes as elements of another type, which must divide their offset and their length. All of an
    /// array from `zeros` or `upload` is padded to a whole word for it.
    ///
    /// WGSL lacks most types, so a [`Kernel`](crate::Kernel) takes those as `u32`, lowest bits first.
    pub fn cast<U: Element>(&self) -> Result<GpuArray<U>> {
        let (mut raw, alignment) = (self.raw.clone(), size_of::<U>() as u64);
        if self.padded {
            raw.bytes = raw.bytes.next_multiple_of(alignment.min(4));
        }
        let ends = [raw.offset, raw.offset + raw.bytes];
        match ends.into_iter().find(|end| !end.is_multiple_of(alignment)) {
            Some(offset) => Err(Error::Misaligned { offset, alignment }),
            None => Ok(GpuArray { raw, padded: self.padded, element: PhantomData }),
        }
    }

    /// Exactly these elements, for a bind group of your own: `arrayLength` is then their number.
    ///
    /// They must not be empty, must start at a multiple of 256 bytes, and must fill whole 32-bit words.
    pub fn binding(&self) -> Result<wgpu::BindingResource<'_>> {
        let refusal = |reason| Error::BadBinding { name: "array".into(), line: None, reason };
        self.raw.exact_span(SLOT_BYTES).map(Span::resource).map_err(refusal)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        (self.raw.bytes / size_of::<T>() as u64) as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.raw.bytes == 0
    }

    /// The buffer that holds the elements. It may be longer than they are.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.raw.buffer
    }

    /// Where in the buffer the first element lies.
    pub fn byte_offset(&self) -> u64 {
        self.raw.offset
    }

    pub(crate) fn raw(&self) -> &RawArray {
        &self.raw
    }
}
