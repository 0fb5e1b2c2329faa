//! The buffers behind the scratch of a plan.

use crate::error::Result;

/// Scratch buffers that only grow. The largest request takes the first, and so on down.
///
/// All work may share them: one queue runs it in order, and no operation expects anything of them.
pub(crate) struct Scratch<B>(pub Vec<B>);

impl<B> Default for Scratch<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<B: std::borrow::Borrow<wgpu::Buffer>> Scratch<B> {
    /// A buffer for each of `sizes`.
    pub(crate) fn assign(
        &mut self,
        sizes: &[usize],
        mut allocate: impl FnMut(u64) -> Result<B>,
    ) -> Result<Vec<wgpu::Buffer>> {
        let mut largest_first: Vec<usize> = (0..sizes.len()).collect();
        largest_first.sort_by_key(|&request| std::cmp::Reverse(sizes[request]));
        let mut assigned = vec![None; sizes.len()];
        for (slot, request) in largest_first.into_iter().enumerate() {
            let bytes = sizes[request] as u64;
            if self.0.get(slot).is_none_or(|held| held.borrow().size() < bytes) {
                if slot < self.0.len() {
                    self.0.remove(slot);
                }
                self.0.insert(slot, allocate(bytes)?);
            }
            assigned[request] = Some(self.0[slot].borrow().clone());
        }
        Ok(assigned.into_iter().flatten().collect())
    }
}
