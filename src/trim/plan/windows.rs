//! Small windows: a network for each.

use super::blocks::Block;
use super::planner::{Planner, network_slots};
use super::{Axes, Axis, Rule, Types};
use crate::error::Result;
use crate::passes;
use crate::plan::{Dispatch, Work};
use crate::shader::codes::{EdgeKind, Finish};
use crate::shader::{Held, THREADS, TrimKernel};
use crate::trim::tuning;
use crate::trim::window::Footprint;

/// Several pages take a dispatch each, which must have this many results.
const SMALLEST_PAGE: usize = 1 << 15;
/// The most cells in the box of a footprint.
const LARGEST_BOX: usize = 256;

/// What a window finds past an edge.
#[derive(Clone, Copy)]
pub(super) struct Outside {
    pub kind: EdgeKind,
    /// Raw. Without one, what is filled in is missing.
    pub constant: Option<u64>,
}

impl Outside {
    pub(super) fn is_missing(self) -> bool {
        self.kind == EdgeKind::Fill && self.constant.is_none()
    }
}

impl Planner {
    pub(super) fn windows(
        &self,
        work: &mut Work,
        axes: Axes,
        outside: Outside,
        footprint: Option<&Footprint>,
    ) -> Result<()> {
        let one = Axis::kept(1);
        let pages = match axes.0 {
            [a, b, c, d, down, across, channels] if [a, b, c, d] == [one; 4] => {
                Some((1, [down, across, channels]))
            }
            [a, b, pages, down, c, across, channels] if [a, b, c] == [one; 3] => {
                Some((pages.len, [down, across, channels]))
            }
            _ => None,
        };
        let pages =
            pages.filter(|&(pages, _)| pages == 1 || axes.results() / pages >= SMALLEST_PAGE);
        let limit = work.knob(tuning::NETWORK_WINDOW);
        let slots = network_slots(&TrimKernel::WINDOW_SLOTS, self.rule.full, limit);
        let suits = !self.request.has_gaps()
            && self.request.recipe.is_mean_between_cuts()
            && footprint
                .is_none_or(|_| axes.window() <= LARGEST_BOX && !self.hides_missing(outside));
        let Some(((pages, page), slots)) = pages.zip(slots).filter(|_| suits) else {
            return self.slide(work, axes, outside, footprint);
        };
        let (samples, results) = (axes.samples() / pages, axes.results() / pages);
        for at in 0..pages {
            let samples = self.samples.slice(at * samples, samples);
            let planner = Self { samples, ..self.for_results(at * results, results) };
            if footprint.is_none() && planner.is_packed_median(page, outside) {
                planner.packed_median(work, page, outside);
            } else {
                planner.network(work, page, slots, outside, footprint);
            }
        }
        Ok(())
    }

    /// Whether only its place tells that a sample past the edges is missing.
    fn hides_missing(&self, outside: Outside) -> bool {
        outside.is_missing() && self.held() == Held::AnyType && !self.types.sample.is_float()
    }

    fn is_packed_median(&self, [down, across, channels]: [Axis; 3], outside: Outside) -> bool {
        let (Types { sample, result, held }, Rule { recipe, min_count, full }) =
            (self.types, self.rule);
        let is_square =
            down.window == across.window && TrimKernel::PACKED_SIDES.contains(&down.window);
        let is_median = recipe.low_and_kept(full) == (full / 2, 1) && min_count <= full;
        let is_packed = held == Held::AsF32 && sample.bytes < 4 && sample == result;
        is_square
            && is_median
            && is_packed
            && channels.len == 1
            && across.len == across.results
            && !outside.is_missing()
    }

    fn packed_median(&self, work: &mut Work, axes: [Axis; 3], outside: Outside) {
        let (bytes, full) = (self.types.sample.bytes, self.rule.full);
        let kernel = TrimKernel::PackedMedian { side: axes[0].window, bits: 8 * bytes };
        // It starts a word early, and the results may begin within one.
        let dispatch = self.launch(work, kernel, (self.len * bytes).div_ceil(4) + 2);
        self.set_view(self.read(dispatch), Block::new(axes, [1; 3]), outside)
            .effort(full)
            .result_format(self.types.result)
            .bind("results", self.planes.slice(0, self.len))
            .set("len", self.len)
            .set("samples_len", self.samples.len());
        let count = if self.rule.recipe.finish == Finish::KeptMean { 1 } else { full as u32 };
        self.counts.inspect(|&counts| passes::fill(work, counts, count));
    }

    fn network(
        &self,
        work: &mut Work,
        axes: [Axis; 3],
        slots: usize,
        outside: Outside,
        footprint: Option<&Footprint>,
    ) {
        let block =
            Block::for_network(axes, self.held().network_tile(), work.knob(tuning::NETWORK_BLOCK));
        let ([rows, columns, deep], [_, tile_width, _]) = (block.extent, block.tile());
        let [down, across, channels] = axes;
        // What one step of the threads, down or across, passes in the block, the tile and the results.
        let (steps, [in_block, in_tile, in_results]) = match rows {
            1 => (columns, [deep, deep, channels.len]),
            _ => (rows, [columns * deep, tile_width * deep, across.results * channels.len]),
        };
        let layer_step = (THREADS / in_block).min(steps);
        let offset = |slot| (slot / across.window * tile_width + slot % across.window) * deep;

        let threads = block.count() * THREADS;
        let dispatch =
            self.launch(work, TrimKernel::WindowNetwork { slots, held: self.held() }, threads);
        let cells = (0..down.window * across.window)
            .filter(|&cell| footprint.is_none_or(|footprint| footprint.cells[cell]));
        self.sort_slots(dispatch, slots, cells.map(offset));
        self.set_view(self.read(dispatch), block, outside)
            .set("tile_len", block.tile_len())
            .effort(slots * block.results() / THREADS)
            .set("by_block_channels", by(deep))
            .set("by_block_width", by(columns))
            .set("layer_len", layer_step * in_block)
            .set("layer_step", layer_step)
            .set("tile_step", layer_step * in_tile)
            .set("result_step", layer_step * in_results);
    }

    /// Gives what `wgsl/trim/parts/view.wgsl` declares.
    fn set_view<'a>(
        &self,
        dispatch: &'a mut Dispatch,
        block: Block,
        outside: Outside,
    ) -> &'a mut Dispatch {
        let [down, across, channels] = block.axes;
        dispatch
            .set("view.height", down.len)
            .set("view.width", across.len)
            .set("view.channels", channels.len)
            .set("view.top", (down.before as u32).wrapping_neg())
            .set("view.left", (across.before as u32).wrapping_neg())
            .set("view.result_height", down.results)
            .set("view.result_width", across.results)
            .set("view.window_height", down.window)
            .set("view.window_width", across.window)
            .set("view.edge", outside.kind)
            .set_pair(["view.fill_low", "view.fill"], self.types.hold(outside.constant))
            .set("view.hides_missing", self.hides_missing(outside))
            .set("view.block_height", block.extent[0])
            .set("view.block_width", block.extent[1])
            .set("view.block_channels", block.extent[2])
            .set("view.blocks_across", block.grid()[1])
            .set("view.blocks_deep", block.grid()[2])
            .set("view.tile_width", block.tile()[1])
            .set("view.by_tile_width", by_tile_width(block))
    }
}

/// The multiplier and shift with which the kernels' `quotient` divides numbers below 2^15.
fn by(divisor: usize) -> usize {
    let shift = 15 + divisor.next_power_of_two().ilog2() as usize;
    ((1usize << shift).div_ceil(divisor) << 5) | shift
}

/// A tile of one row may be too long for `quotient`, and needs none.
fn by_tile_width(block: Block) -> usize {
    let [height, width, _] = block.tile();
    if height == 1 { 0 } else { by(width) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_quotient_is_exact() {
        for divisor in 1..=Held::AsF32.network_tile() {
            let by = by(divisor) as u32;
            let steps = (divisor..1 << 15).step_by(divisor).flat_map(|n| [n - 1, n]);
            for n in steps.chain([(1 << 15) - 1]) {
                assert_eq!(((n as u32 * (by >> 5)) >> (by & 31)) as usize, n / divisor);
            }
        }
    }
}
