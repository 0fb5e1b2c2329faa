//! Slices that are laid end to end in a transfer.

/// Deals out the pieces in order, cutting them where a staging buffer ends.
pub(super) struct Pieces<P, I> {
    coming: I,
    rest: P,
}

pub(super) trait Piece: AsRef<[u8]> + Default {
    fn cut(self, at: usize) -> (Self, Self);
}

impl Piece for &[u8] {
    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at(at)
    }
}

impl Piece for &mut [u8] {
    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<P: Piece, I: Iterator<Item = P>> Pieces<P, I> {
    pub(super) fn new(coming: I) -> Self {
        Self { coming, rest: P::default() }
    }

    /// The pieces of the next `bytes`, or of as many as there are.
    pub(super) fn take(&mut self, mut bytes: usize) -> impl Iterator<Item = P> {
        std::iter::from_fn(move || {
            while bytes > 0 && self.rest.as_ref().is_empty() {
                self.rest = self.coming.next()?;
            }
            let len = self.rest.as_ref().len().min(bytes);
            let head;
            (head, self.rest) = std::mem::take(&mut self.rest).cut(len);
            bytes -= len;
            (len > 0).then_some(head)
        })
    }
}
