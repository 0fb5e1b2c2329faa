//! Ladders of sizes, with a rung in every range in which a planner makes another choice.

use crate::shape::Shape;

/// The arguments of an operation's `prepare`.
pub(crate) trait Ladder: Sized {
    /// Smaller sizes, and last these.
    fn ladder(self) -> Vec<Self>;
}

/// From 0 to `top`, each rung at most a `part` above the one before, or 1 above it.
fn rungs(top: usize, part: usize) -> impl Iterator<Item = usize> + Clone {
    let next = move |&rung: &usize| {
        (rung < top).then(|| rung.saturating_add((rung / part).max(1)).min(top))
    };
    std::iter::successors(Some(0), next)
}

impl Ladder for (usize,) {
    fn ladder(self) -> Vec<Self> {
        rungs(self.0, 5).map(|len| (len,)).collect()
    }
}

impl Ladder for (usize, usize) {
    fn ladder(self) -> Vec<Self> {
        rungs(self.0, 2)
            .flat_map(|first| rungs(self.1, 2).map(move |second| (first, second)))
            .collect()
    }
}

impl Ladder for (Shape,) {
    fn ladder(self) -> Vec<Self> {
        let along = |(outer, inner)| {
            rungs(self.0.axis_len(), 5).map(move |len| (Shape::new(outer, len, inner),))
        };
        (self.0.outer(), self.0.inner()).ladder().into_iter().flat_map(along).collect()
    }
}
