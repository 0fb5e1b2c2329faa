//! Windows: a network for each if small, and otherwise a walk through a tile that is sorted once.

use super::Axes;
use super::blocks::Block;
use super::planner::{Planner, batches, launch, network_slots};
use crate::passes::order::{Lines, Payload};
use crate::plan::{Dispatch, Work};
use crate::shader::codes::EdgeKind;
use crate::shader::{Held, THREADS, TrimKernel};
use crate::trim::tuning;

/// Desktop systems reset a GPU that spends about two seconds on one dispatch.
const MOST_WALK_STEPS: u64 = 1 << 34;

/// What a window finds past an edge.
#[derive(Clone, Copy)]
pub(super) struct Outside {
    pub kind: EdgeKind,
    /// Raw. Without one, what is filled in is missing.
    pub constant: Option<u64>,
}

impl Planner {
    pub(super) fn windows(&self, work: &mut Work, axes: Axes, outside: Outside) {
        let limit = work.knob(tuning::NETWORK_WINDOW);
        let Some(slots) = network_slots(&TrimKernel::WINDOW_SLOTS, axes.window(), limit) else {
            return self.walk_tiles(work, axes, outside);
        };
        let block =
            Block::for_network(axes, self.held().network_tile(), work.knob(tuning::NETWORK_BLOCK));
        let ([rows, columns, deep], [_, tile_width, _]) = (block.extent, block.tile());
        let [_, across, channels] = axes.0;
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
        self.sort_slots(dispatch, slots, (0..axes.window()).map(offset));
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

    fn walk_tiles(&self, work: &mut Work, axes: Axes, outside: Outside) {
        let block = Block::for_walk(axes, work.knob(tuning::TILE_SORT_COST));
        let ([height, width, _], row_len) = (block.tile(), block.row_len());
        let [narrow, wide] = TrimKernel::FIELDS;
        let side = if height == 1 {
            (row_len - 1).isqrt() + 1
        } else {
            width.max(row_len.div_ceil(width))
        };
        let field = if side <= 1 << narrow { narrow } else { wide };
        let (y_shift, row_gap) = if height == 1 { (0, 0) } else { (field, (1 << field) - width) };

        let walked = MOST_WALK_STEPS / (block.results() * row_len) as u64;
        for (first, count) in batches(block.count(), (self.batch / row_len).min(walked as usize)) {
            work.scope(|work| {
                let rows = self.scratch(work, count * row_len);
                let threads = count * row_len.div_ceil(TrimKernel::GATHER_PIECE) * 32;
                self.set_view(
                    self.read(self.launch(work, TrimKernel::GatherTiles(self.held()), threads)),
                    block,
                    outside,
                )
                .set("tile_len", block.tile_len())
                .bind("rows", rows)
                .set("first_block", first)
                .set("blocks", count)
                .set("row_len", row_len);

                let positions = work.scratch(rows.len());
                self.sort(
                    work,
                    rows,
                    Lines::Rows(row_len),
                    Payload::Numbered { positions, origin: 0 },
                );
                let chunks = count * row_len / 32;
                let planes = work.scratch(chunks * 2 * field);
                launch(work, TrimKernel::SlicePositions { field }, chunks)
                    .bind("positions", positions)
                    .bind("planes", planes)
                    .set("chunks", chunks)
                    .set("by_tile_width", by_tile_width(block))
                    .set("row_gap", row_gap);

                // Adding a chunk takes about three times as long as passing over it.
                let (full, kept) =
                    (self.rule.full, self.rule.recipe.low_and_kept(self.rule.full).1);
                let walk = self.launch(
                    work,
                    TrimKernel::WindowWalk { field, held: self.held() },
                    count * block.results(),
                );
                self.set_view(self.write(walk), block, outside)
                    .effort(row_len / 32 * (full + 2 * kept) / (3 * full))
                    .with_shortcuts()
                    .bind("sorted", rows)
                    .bind("planes", planes)
                    .set("first_block", first)
                    .set("blocks", count)
                    .set("chunks", row_len / 32)
                    .set("y_shift", y_shift);
            });
        }
    }

    /// Gives what `wgsl/trim/parts/view.wgsl` declares.
    fn set_view<'a>(
        &self,
        dispatch: &'a mut Dispatch,
        block: Block,
        outside: Outside,
    ) -> &'a mut Dispatch {
        let [down, across, channels] = block.axes.0;
        let is_missing = outside.kind == EdgeKind::Fill && outside.constant.is_none();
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
            .set(
                "view.hides_missing",
                is_missing && self.held() == Held::AnyType && !self.types.sample.is_float(),
            )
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
