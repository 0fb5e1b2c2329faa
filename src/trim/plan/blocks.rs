//! Chooses the blocks of small windows that share a tile of samples, by estimates of their cost.

use super::Axis;
use crate::shader::THREADS;

/// Results down, across and in depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub extent: [usize; 3],
    pub axes: [Axis; 3],
}

impl Block {
    pub(super) fn new(axes: [Axis; 3], extent: [usize; 3]) -> Self {
        Self { extent: [0, 1, 2].map(|axis| extent[axis].min(axes[axis].results)), axes }
    }

    pub(super) fn results(self) -> usize {
        self.extent.iter().product()
    }

    /// The samples on each axis of the tile.
    pub(super) fn tile(self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.extent[axis] + self.axes[axis].window - 1)
    }

    pub(super) fn tile_len(self) -> usize {
        self.tile().iter().product()
    }

    /// How many blocks cover each axis.
    pub(super) fn grid(self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.axes[axis].results.div_ceil(self.extent[axis]))
    }

    pub(super) fn count(self) -> usize {
        self.grid().iter().product()
    }

    fn cheapest(
        axes: [Axis; 3],
        blocks: impl Iterator<Item = Self>,
        cost: impl Fn(Self) -> usize,
    ) -> Self {
        let total = |block: &Self| block.count() as u128 * cost(*block) as u128;
        blocks.min_by_key(total).unwrap_or(Self::new(axes, [1; 3]))
    }

    /// A block whose tile has at most `tile_len` samples. Costs are in loads of a sample.
    pub(super) fn for_network(axes: [Axis; 3], tile_len: usize, most_results: usize) -> Self {
        // Small arrays get small blocks, so that there are enough to fill a GPU.
        let [down, across, channels] = axes;
        let results = down.results * across.results * channels.results;
        let most_results = (results / 1024).max(THREADS).min(most_results);
        let window = down.window * across.window;
        let depths = [1, 4, 8, 32].map(|deep| channels.len.min(deep));
        let shapes =
            depths.into_iter().flat_map(|deep| (0..12).map(move |log| ((1 << log) / deep, deep)));
        let blocks = shapes.filter(|&(across, _)| across > 0).filter_map(|(across, deep)| {
            let row = Self::new(axes, [1, across, deep]);
            let tile_rows = tile_len / (row.tile()[1] * row.tile()[2]);
            // The threads move either down a block or across it.
            let most_rows = if row.results() > THREADS { 1 } else { usize::MAX };
            let rows = (tile_rows + 1)
                .checked_sub(down.window)?
                .min(most_results / row.results())
                .min(most_rows);
            (rows > 0).then(|| Self::new(axes, [rows, across, deep]))
        });
        Self::cheapest(axes, blocks, |block| {
            // Memory is read and written in lines of 32 words.
            let [rows, across, deep] = block.extent;
            let run = if deep == channels.len { across * deep } else { deep };
            let traffic = (block.tile_len() + block.results()) * 32 / run.min(32);
            let line = if rows == 1 { deep } else { across * deep };
            let sorts = block.results().div_ceil(THREADS / line * line) * THREADS;
            traffic + sorts * window.max(8) + 4 * THREADS
        })
    }
}
