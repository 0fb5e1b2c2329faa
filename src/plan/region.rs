//! The arrays of a plan, which have no memory yet.

/// A range of elements in an argument or a scratch array of some [`Work`](super::Work).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub storage: Storage,
    pub element_bytes: usize,
    pub start_byte: usize,
    pub(super) len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Argument(usize),
    Scratch(usize),
}

impl Region {
    /// For a binding that a kernel declares but, with these parameters, does not touch.
    pub(crate) const EMPTY: Self =
        Self { storage: Storage::Scratch(0), element_bytes: 4, start_byte: 0, len: 0 };

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn bytes(self) -> usize {
        self.len.saturating_mul(self.element_bytes)
    }

    pub(crate) fn slice(self, start: usize, len: usize) -> Self {
        debug_assert!(start + len <= self.len);
        Self { start_byte: self.start_byte + start * self.element_bytes, len, ..self }
    }

    /// The same bytes as words, in which `params.ARRAY_at` then counts.
    pub(crate) fn as_words(self) -> Self {
        Self { element_bytes: 4, len: self.bytes() / 4, ..self }
    }
}
