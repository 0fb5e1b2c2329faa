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

/// The axes of a row-major array, outermost first. Windows lie along the odd ones, and the even ones are
/// kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::trim) struct Axes(pub [Axis; AXES]);

pub(in crate::trim) const AXES: usize = 7;

impl Axes {
    /// From axes of which at most three are `along` a window or a stack. Those take the last places that they can.
    pub(in crate::trim) fn new(listed: impl DoubleEndedIterator<Item = (Axis, bool)>) -> Self {
        let (mut axes, mut kept) = ([Axis::kept(1); AXES], AXES - 1);
        for (axis, along) in listed.rev() {
            if along {
                kept -= 2;
                axes[kept + 1] = axis;
            } else {
                axes[kept] = Axis::kept(axes[kept].len.saturating_mul(axis.len));
            }
        }
        Self(axes)
    }

    /// The last three: `(outer, along, inner)`, where one axis is along.
    pub(in crate::trim) fn lines(self) -> [Axis; 3] {
        let [.., outer, along, inner] = self.0;
        [outer, along, inner]
    }

    /// What a step on each axis passes, in an array with these sizes.
    pub(super) fn steps(self, size: fn(Axis) -> usize) -> [usize; AXES] {
        std::array::from_fn(|axis| self.0[axis + 1..].iter().copied().map(size).product())
    }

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
