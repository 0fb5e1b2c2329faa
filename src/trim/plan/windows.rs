//! Windows: a network for each if small, and otherwise a walk through a tile that is sorted once.

use super::blocks::Block;
use super::{Planner, batches, network_slots, slot_offsets};
use crate::gpu::{Dispatch, Work};
use crate::passes::order::{Lines, Payload};
use crate::shader::TrimKernel;
use crate::trim::layout::Layout;
use crate::trim::{Edge, Sample, tuning};

/// Desktop systems reset a GPU that spends about two seconds on one dispatch.
const MOST_WALK_STEPS: u64 = 1 << 34;

impl<T: Sample> Planner<'_, T> {
    pub(in crate::trim) fn windows(&self, work: &mut Work, layout: Layout, edge: Edge) {
        let limit = self.profile.get(tuning::NETWORK_WINDOW);
        let Some(slots) = network_slots(&TrimKernel::WINDOW_SLOTS, layout.window(), limit) else {
            return self.walk_tiles(work, layout, edge);
        };
        let block = Block::for_network(layout, self.profile.get(tuning::NETWORK_BLOCK) as usize);
        let ([rows, columns, deep], [_, tile_width, _]) = (block.extent, block.tile());
        let [_, across, channels] = layout.0;
        // What one step of the threads, down or across, passes in the block, the tile and the results.
        let (steps, [in_block, in_tile, in_results]) = match rows {
            1 => (columns, [deep, deep, channels.len]),
            _ => (rows, [columns * deep, tile_width * deep, across.results * channels.len]),
        };
        let layer_step = (TrimKernel::THREADS / in_block).min(steps);
        let offset = |slot| (slot / across.window * tile_width + slot % across.window) * deep;

        let threads = block.count() * TrimKernel::THREADS;
        let dispatch = self.launch(work, TrimKernel::WindowNetwork { slots }, threads);
        set_view::<T>(dispatch, block, edge)
            .set("by_block_channels", by(deep))
            .set("by_block_width", by(columns))
            .set("layer_len", layer_step * in_block)
            .set("layer_step", layer_step)
            .set("tile_step", layer_step * in_tile)
            .set("result_step", layer_step * in_results)
            .set_list("offsets", slot_offsets(slots, (0..layout.window()).map(offset)));
    }

    fn walk_tiles(&self, work: &mut Work, layout: Layout, edge: Edge) {
        let block = Block::for_walk(layout, self.profile.get(tuning::TILE_SORT_COST) as usize);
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
                let rows = work.scratch::<f32>(count * row_len);
                let threads = count * row_len.div_ceil(TrimKernel::GATHER_PIECE) * 32;
                set_view::<T>(self.launch(work, TrimKernel::GatherTiles, threads), block, edge)
                    .bind("rows", rows)
                    .set("first_block", first)
                    .set("blocks", count)
                    .set("row_len", row_len);

                let positions = work.scratch::<u32>(rows.len());
                self.sort(
                    work,
                    rows,
                    Lines::Rows(row_len),
                    Payload::Numbered { positions, origin: 0 },
                );
                let chunks = count * row_len / 32;
                let planes = work.scratch::<u32>(chunks * 2 * field as usize);
                self.launch(work, TrimKernel::SlicePositions { field }, chunks)
                    .bind("positions", positions)
                    .bind("planes", planes)
                    .set("chunks", chunks)
                    .set("by_tile_width", by_tile_width(block))
                    .set("row_gap", row_gap);

                let walk =
                    self.launch(work, TrimKernel::WindowWalk { field }, count * block.results());
                set_view::<T>(walk, block, edge)
                    .bind("sorted", rows)
                    .bind("planes", planes)
                    .set("first_block", first)
                    .set("blocks", count)
                    .set("chunks", row_len / 32)
                    .set("y_shift", y_shift);
            });
        }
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

fn set_view<T: Sample>(dispatch: &mut Dispatch, block: Block, edge: Edge) -> &mut Dispatch {
    let [down, across, channels] = block.layout.0;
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
        .set("view.edge", edge.code() as u32)
        .set("view.fill", edge.fill::<T>().to_bits())
        .set("view.block_height", block.extent[0])
        .set("view.block_width", block.extent[1])
        .set("view.block_channels", block.extent[2])
        .set("view.blocks_across", block.grid()[1])
        .set("view.blocks_deep", block.grid()[2])
        .set("view.tile_width", block.tile()[1])
        .set("view.by_tile_width", by_tile_width(block))
        .set("tile_len", block.tile_len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_quotient_is_exact() {
        for divisor in 1..=TrimKernel::NETWORK_TILE {
            let by = by(divisor) as u32;
            let steps = (divisor..1 << 15).step_by(divisor).flat_map(|n| [n - 1, n]);
            for n in steps.chain([(1 << 15) - 1]) {
                assert_eq!(((n as u32 * (by >> 5)) >> (by & 31)) as usize, n / divisor);
            }
        }
    }
}
