//! Where the methods for sums take over from each other, and how their kernels divide the work.

crate::plan::knobs! {
    /// 0 lets the planner choose; 1 is direct, 2 accumulates digits, 3 sorts.
    METHOD = "sum-method", 0;
    /// The most updates that every target looks through.
    DIRECT_UPDATES = "sum-direct-updates", 128;
    /// The most results that each look through every update.
    DIRECT_RESULTS = "sum-direct-results", 1 << 15;
    /// So few words of cells, or so few values, cost less than the dispatches of a sort.
    SMALL_WORDS = "sum-small-words", 1 << 21;
    /// From this width, one sort for all columns beats an atomic for each value.
    SORTED_WIDTH = "sum-sorted-width", 8;
    /// The fewest updates that are added up in ranges. That wins from 2^22, but too narrowly to pay for the
    /// updates that it declines. At least 1.
    RANGES_FROM_UPDATES = "sum-ranges-from-updates", 1 << 23;
    /// The fewest targets for that, at least 1. Fewer all find room in the table of a scatter.
    RANGES_FROM_TARGETS = "sum-ranges-from-targets", 1 << 13;
    /// The most. With more, a range has too many slices.
    RANGES_TO_TARGETS = "sum-ranges-to-targets", 1 << 24;
    /// The most workgroup memory in which a range is added up: 32 or 48.
    RANGES_KIB = "sum-ranges-kib", 48;
    /// A range's run in a tile is long from three times the average and so many updates more.
    LONG_RUN_MARGIN = "sum-long-run-margin", 16;
    /// The most steps of four values that a thread scatters before its table is emptied.
    STEPS = "sum-steps", 32;
    /// With more cells than these threads, each clears or finishes several. Few cost little behind a shut gate.
    CELL_THREADS = "sum-cell-threads", 1 << 18;
    /// A segment longer than 2 to this power is split into pieces of that length. At most 7.
    PIECE_BITS = "sum-piece-bits", 6;
    /// A thread takes more of a long segment only while that leaves so many threads. At least 1.
    PIECE_THREADS = "sum-piece-threads", 1 << 18;
    /// A stretch of pieces is shared among 2 to this power threads, counting one for each column.
    TEAM_BITS = "sum-team-bits", 3;
    /// The most updates that are sorted in one dispatch, at a cost that grows with their square.
    FEW_UPDATES = "sum-few-updates", 1 << 14;
    /// The most indices of a slice that the host checks sooner than the GPU's report on them would come.
    HOST_REVIEWED_UPDATES = "sum-host-reviewed-updates", 1 << 15;
    /// From this width, a thread adds several columns of a row that is its target's only one.
    LONE_ROW_WIDTH = "sum-lone-row-width", 64;
    /// The workgroup memory from which a device scatters with large workgroups. They need only 32 KiB,
    /// but that is all that phones have, and those may not fit 1,024 threads of this kernel.
    LARGE_TABLE_KIB = "sum-large-table-kib", 48;
}
