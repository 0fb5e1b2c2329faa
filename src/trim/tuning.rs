//! Tuning of the trimmed statistics.

use crate::gpu::Knob;

/// The deepest stack that one thread sorts in registers.
pub const NETWORK_DEPTH: Knob = Knob::new("trim-network-depth", 128);
/// The deepest stack whose cuts a team of threads selects. Deeper ones are sorted in scratch.
pub const SELECT_DEPTH: Knob = Knob::new("trim-select-depth", 16_384);
/// The largest window that one thread sorts in registers.
pub const NETWORK_WINDOW: Knob = Knob::new("trim-network-window", 64);
/// The most results that a workgroup takes from one tile of small windows.
pub const NETWORK_BLOCK: Knob = Knob::new("trim-network-block", 2048);
/// What it costs to gather and sort a sample of a tile, in passes of one result over a sample.
pub const TILE_SORT_COST: Knob = Knob::new("trim-tile-sort-cost", 96);
/// The samples that are gathered and sorted in scratch at a time.
pub const BATCH_SAMPLES: Knob = Knob::new("trim-batch-samples", 1 << 23);
/// The longest segment of a host slice that is sorted, where it fits. A longer one is streamed.
pub const SORTED_SEGMENT: Knob = Knob::new("trim-sorted-segment", u32::MAX);
/// The size of a band's samples and results, in KiB, where the memory budget allows more.
pub const BAND_KIB: Knob = Knob::new("trim-band-kib", 64 << 10);

/// Every knob above.
pub const ALL: &[Knob] = &[
    NETWORK_DEPTH,
    SELECT_DEPTH,
    NETWORK_WINDOW,
    NETWORK_BLOCK,
    TILE_SORT_COST,
    BATCH_SAMPLES,
    SORTED_SEGMENT,
    BAND_KIB,
];
