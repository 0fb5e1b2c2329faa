//! Tuning of the robust statistics.

crate::plan::knobs! {
    /// The deepest stack that one thread sorts in registers.
    NETWORK_DEPTH = "trim-network-depth", 128;
    /// The deepest stack that a team of threads sorts in registers.
    TEAM_DEPTH = "trim-team-depth", 4096;
    /// The deepest of those that is sorted although its cuts could be selected.
    UNSELECTED_DEPTH = "trim-unselected-depth", 640;
    /// The same for wide keys, which are sorted in scratch.
    UNSELECTED_WIDE_DEPTH = "trim-unselected-wide-depth", 192;
    /// The deepest stack whose cuts a team of threads selects. Those of a deeper one come from tallies.
    SELECT_DEPTH = "trim-select-depth", 16_384;
    /// The longest run whose clipping is first estimated in `f32`. A longer set gets a tree of moments.
    ESTIMATED_RUN = "trim-estimated-run", 1024;
    /// The rounds of clipping in one dispatch, which must stay within a driver's limit on loops.
    ROUNDS_A_DISPATCH = "trim-rounds-a-dispatch", 16;
    /// The largest window that one thread sorts in registers.
    NETWORK_WINDOW = "trim-network-window", 64;
    /// The most results that a workgroup takes from one tile of small windows.
    NETWORK_BLOCK = "trim-network-block", 2048;
    /// What it costs to gather and sort a sample of a tile, in per cent of the planner's estimate.
    TILE_SORT_COST = "trim-tile-sort-cost", 100;
    /// The same for the work on windows that hold their samples many times over.
    FOLDING_COST = "trim-folding-cost", 100;
    /// What a step costs more where neighbouring threads work far apart, in per cent of the estimate.
    STRIDE_COST = "trim-stride-cost", 100;
    /// The threads that keep a large GPU busy while they slide windows.
    BUSY_THREADS = "trim-busy-threads", 60_000;
    /// The same while they add their first windows, with several loads at a time.
    ADDING_THREADS = "trim-adding-threads", 16_000;
    /// The chunks of a tile that a thread looks at before it leaves its other results to a second dispatch.
    MOST_VISITS = "trim-most-visits", 40_000;
    /// The samples that are gathered and sorted in scratch at a time.
    BATCH_SAMPLES = "trim-batch-samples", 1 << 25;
    /// The longest segment, group or stack of a host slice that goes to the GPU whole, where it fits.
    SORTED_SEGMENT = "trim-sorted-segment", u32::MAX;
    /// The size of a band's samples and results, in KiB, where the memory budget allows more.
    BAND_KIB = "trim-band-kib", 64 << 10;
}
