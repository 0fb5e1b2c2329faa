//! Tuning of the trimmed statistics.

crate::plan::knobs! {
    /// The deepest stack that one thread sorts in registers.
    NETWORK_DEPTH = "trim-network-depth", 128;
    /// The deepest stack whose cuts a team of threads selects. Deeper ones are sorted in scratch.
    SELECT_DEPTH = "trim-select-depth", 16_384;
    /// The largest window that one thread sorts in registers.
    NETWORK_WINDOW = "trim-network-window", 64;
    /// The most results that a workgroup takes from one tile of small windows.
    NETWORK_BLOCK = "trim-network-block", 2048;
    /// What it costs to gather and sort a sample of a tile, in passes of one result over a sample.
    TILE_SORT_COST = "trim-tile-sort-cost", 96;
    /// The samples that are gathered and sorted in scratch at a time.
    BATCH_SAMPLES = "trim-batch-samples", 1 << 23;
    /// The longest segment of a host slice that is sorted, where it fits. A longer one is streamed.
    SORTED_SEGMENT = "trim-sorted-segment", u32::MAX;
    /// The size of a band's samples and results, in KiB, where the memory budget allows more.
    BAND_KIB = "trim-band-kib", 64 << 10;
}
