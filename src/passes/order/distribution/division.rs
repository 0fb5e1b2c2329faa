//! Which lines the distribution sort takes, and into what it divides them.

use crate::passes::order::{Payload, Sorting, tuning};
use crate::plan::Profile;
use crate::shader::codes::Moved;
use crate::shader::distribution::{BATCHES, Block};
use crate::shader::sort::DIGITS;

/// With no more bits than these, the radix sort makes as few trips through memory.
const FEW_BITS: u32 = 24;
/// A count is taken to be so many times below its capacity. A small one would pay for the dispatches of both sorts.
const CAPACITY_A_COUNT: usize = 4;
/// Where there are digits enough, a batch has room for so many buckets of the average length.
const BUCKETS_A_BATCH: usize = 4;
/// So many samples stand for the keys of a batch, but a long line has at least `FEWEST_SAMPLES`.
const SAMPLES_A_BATCH: usize = 16;
const FEWEST_SAMPLES: usize = 1 << 17;

/// The first split makes parts, and the second makes buckets of each. Whole buckets form batches.
#[derive(Clone, Copy)]
pub(in crate::passes::order) struct Division {
    len: usize,
    pub moved: Moved,
    pub tile: Block,
    pub batch: Block,
    pub parts: usize,
    /// A part has 2 to this power buckets.
    pub bucket_bits: u32,
}

impl Division {
    /// For rows of `len`. `None` where the radix sort is better, or the only one that fits.
    pub(in crate::passes::order) fn of(
        profile: &Profile,
        sorting: Sorting,
        len: usize,
    ) -> Option<Self> {
        let wide = sorting.order.is_wide();
        let shortest =
            if wide { tuning::SHORTEST_WIDE_DISTRIBUTED } else { tuning::SHORTEST_DISTRIBUTED };
        let likely = if sorting.lines.count().is_some() { len / CAPACITY_A_COUNT } else { len };
        let is_short = len < sorting.keys.len() || likely < profile.get(shortest);
        if is_short || sorting.order.bits <= FEW_BITS {
            return None;
        }
        let moved = match sorting.payload {
            Payload::None => Moved::Keys,
            Payload::Numbered { .. } => Moved::Positions,
            Payload::Carried(_) if profile.is_frugal || len > profile.max_binding_bytes / 8 => {
                return None;
            }
            Payload::Carried(_) => Moved::Pairs,
        };
        let room = profile.workgroup_bytes.min(profile.get(tuning::DISTRIBUTION_KIB) << 10);
        let fits = |tile: &Block| tile.tile_bytes() <= room && tile.threads <= profile.max_threads;
        let tile = Block::tiles(wide, moved).rfind(fits)?;

        let [short, usual, long] = BATCHES;
        let shortest_bucket = len / (DIGITS * DIGITS);
        let is_long = shortest_bucket > usual.len() / 3 || profile.get(tuning::LONG_BATCHES) != 0;
        let batch = [long, usual, short]
            .into_iter()
            .skip(usize::from(!is_long))
            .find(|batch| batch.batch_bytes(wide, moved) <= room)
            // Longer buckets would often overflow.
            .filter(|batch| shortest_bucket <= batch.len() / 2)?;

        let buckets = len.div_ceil(batch.len() / BUCKETS_A_BATCH);
        let bucket_bits = buckets.div_ceil(DIGITS).next_power_of_two().min(DIGITS).ilog2();
        // With fewer parts, the table's steps would be too coarse.
        let parts = (buckets >> bucket_bits).clamp(DIGITS / 2, DIGITS);
        Some(Self { len, moved, tile, batch, parts, bucket_bits })
    }

    /// The tiles of the first split, and the most that the second can have.
    pub(super) fn tiles(self) -> [usize; 2] {
        [self.len.div_ceil(self.tile.len()), self.len / self.tile.len() + self.parts]
    }

    /// A batch has too little room left for one more bucket, and the table makes those a quarter longer.
    pub(super) fn most_batches(self) -> usize {
        let buckets = self.parts << self.bucket_bits;
        let least_filled = self.batch.len() - self.len / buckets * 5 / 4;
        (self.len / least_filled + self.parts).min(buckets)
    }

    pub(super) fn sample_groups(self) -> usize {
        let samples = (self.len / self.batch.len() * SAMPLES_A_BATCH).max(FEWEST_SAMPLES);
        samples.min(self.len).div_ceil(Block::SAMPLE.len())
    }
}
