//! Which samples each result is made from.

/// Result `i` of `results` takes `window` positions from `i - before`, on an axis of `len` samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::trim) struct Axis {
    pub len: usize,
    pub results: usize,
    pub before: usize,
    pub window: usize,
}

impl Axis {
    /// Each position has a result of its own.
    pub(in crate::trim) fn kept(len: usize) -> Self {
        Self::sliding(len, 1, 0)
    }

    /// All the positions make one result.
    pub(in crate::trim) fn reduced(len: usize) -> Self {
        Self { len, results: 1, before: 0, window: len }
    }

    pub(in crate::trim) fn sliding(len: usize, window: usize, before: usize) -> Self {
        Self { len, results: len, before, window }
    }

    /// Without the part of the window that lies past the edges for every result.
    pub(in crate::trim) fn within_reach(self) -> Self {
        let reach = self.len.saturating_sub(1);
        let (before, after) = (self.before.min(reach), (self.window - 1 - self.before).min(reach));
        Self { before, window: before + 1 + after, ..self }
    }
}

/// The three axes of a row-major array, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::trim) struct Axes(pub [Axis; 3]);

impl Axes {
    pub(in crate::trim) fn samples(self) -> usize {
        self.product(|axis| axis.len)
    }

    pub(in crate::trim) fn results(self) -> usize {
        self.product(|axis| axis.results)
    }

    /// The samples that one result is made from.
    pub(in crate::trim) fn window(self) -> usize {
        self.product(|axis| axis.window)
    }

    fn product(self, size: fn(Axis) -> usize) -> usize {
        self.0.into_iter().map(size).fold(1, usize::saturating_mul)
    }
}
