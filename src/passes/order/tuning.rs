//! Where the sorts switch algorithm, and their tile sizes.

use crate::shader::sort::Ranking;

crate::plan::knobs! {
    /// The longest row that the planner gives to the rank sort.
    LONGEST_RANKED = "longest-ranked", 32;
    /// The most threads in a workgroup of the merge sort, where the device allows.
    MERGE_THREADS = "merge-threads", 1024;
    /// The threads of the radix sort for subgroups of 32.
    RADIX_THREADS = "radix-threads", Ranking::LARGE_THREADS as u32;
    /// The keys to a thread of the radix sort for subgroups of 32.
    RADIX_ITEMS = "radix-items", Ranking::LARGE_ITEMS as u32;
    /// From this many tiles, the radix sort scans its counts in a dispatch of their own.
    RADIX_SCAN_TILES = "radix-scan-tiles", 320;
    /// With fewer tiles, the most blocks whose counts each tile adds up for itself.
    RADIX_FEW_BLOCKS = "radix-few-blocks", 64;
    /// 1 takes the ballots for subgroups of any size, whatever the device has.
    ANY_SUBGROUP_SIZE = "any-subgroup-size", 0;
}
