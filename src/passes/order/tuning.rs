//! Where the sorts switch algorithm, and their tile sizes.

use crate::gpu::Knob;
use crate::shader::sort::Ranking;

/// The longest row that the planner gives to the rank sort.
pub const LONGEST_RANKED: Knob = Knob::new("longest-ranked", 32);
/// The most threads in a workgroup of the merge sort, where the device allows.
pub const MERGE_THREADS: Knob = Knob::new("merge-threads", 1024);
/// The threads of the radix sort for subgroups of 32.
pub const RADIX_THREADS: Knob = Knob::new("radix-threads", Ranking::LARGE_THREADS);
/// The keys to a thread of the radix sort for subgroups of 32.
pub const RADIX_ITEMS: Knob = Knob::new("radix-items", Ranking::LARGE_ITEMS);
/// From this many tiles, the radix sort scans its counts in a dispatch of their own.
pub const RADIX_SCAN_TILES: Knob = Knob::new("radix-scan-tiles", 320);
/// With fewer tiles, the most blocks whose counts each tile adds up for itself.
pub const RADIX_FEW_BLOCKS: Knob = Knob::new("radix-few-blocks", 64);
/// 1 takes the ballots for subgroups of any size, whatever the device has.
pub const ANY_SUBGROUP_SIZE: Knob = Knob::new("any-subgroup-size", 0);
/// Top-k selects, rather than sorts, when a row is at least this many times as long as k.
pub const SELECT_RATIO: Knob = Knob::new("select-ratio", 32);

pub(crate) const ALL: &[Knob] = &[
    LONGEST_RANKED,
    MERGE_THREADS,
    RADIX_THREADS,
    RADIX_ITEMS,
    RADIX_SCAN_TILES,
    RADIX_FEW_BLOCKS,
    ANY_SUBGROUP_SIZE,
    SELECT_RATIO,
];
