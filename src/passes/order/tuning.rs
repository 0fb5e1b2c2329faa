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
    /// The shortest line of 32-bit keys that is given to the distribution sort. That wins from 2^22, but
    /// too narrowly to pay for the keys that it declines.
    SHORTEST_DISTRIBUTED = "shortest-distributed", 3 << 21;
    /// The same for 64-bit keys.
    SHORTEST_WIDE_DISTRIBUTED = "shortest-wide-distributed", 1 << 20;
    /// The most copies of a 32-bit key, on average, with which the distribution sort is the faster.
    MOST_COPIES = "most-copies", 48;
    /// The same for 64-bit keys.
    MOST_WIDE_COPIES = "most-wide-copies", 128;
    /// The most workgroup memory that the distribution sort uses, from 16 to 48.
    DISTRIBUTION_KIB = "distribution-kib", 48;
    /// 1 takes its longest batches, whatever the length of the line.
    LONG_BATCHES = "long-batches", 0;
    /// 1 takes the ballots for subgroups of any size, whatever the device has.
    ANY_SUBGROUP_SIZE = "any-subgroup-size", 0;
}
