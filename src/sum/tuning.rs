//! Where the methods for sums take over from each other, and how their kernels divide the work.

use crate::gpu::Knob;

/// 0 lets the planner choose; 1 scans, 2 accumulates digits, 3 sorts.
pub const SUM_METHOD: Knob = Knob::new("sum-method", 0);
/// The most updates that every target looks through.
pub const SUM_SCAN_UPDATES: Knob = Knob::new("sum-scan-updates", 128);
/// The most results that each look through every update.
pub const SUM_SCAN_RESULTS: Knob = Knob::new("sum-scan-results", 1 << 15);
/// So few words of cells, or so few values, cost less than the dispatches of a sort.
pub const SUM_SMALL_WORDS: Knob = Knob::new("sum-small-words", 1 << 21);
/// From this width, one sort for all columns beats an atomic for each value.
pub const SUM_SORTED_WIDTH: Knob = Knob::new("sum-sorted-width", 8);
/// The most rounds of four values that a thread scatters before its table is emptied.
pub const SUM_ROUNDS: Knob = Knob::new("sum-rounds", 16);
/// A segment longer than 2 to this power is split into pieces of that length. At most 7.
pub const SUM_PIECE_BITS: Knob = Knob::new("sum-piece-bits", 6);
/// A piece is shared among at least 2 to this power threads, counting one for each column.
pub const SUM_TEAM_BITS: Knob = Knob::new("sum-team-bits", 2);
/// The workgroup memory from which a device scatters with large workgroups. They need only 32 KiB,
/// but that is all that phones have, and those may not fit 1,024 threads of this kernel.
pub const SUM_LARGE_TABLE_KIB: Knob = Knob::new("sum-large-table-kib", 48);

pub const ALL: &[Knob] = &[
    SUM_METHOD,
    SUM_SCAN_UPDATES,
    SUM_SCAN_RESULTS,
    SUM_SMALL_WORDS,
    SUM_SORTED_WIDTH,
    SUM_ROUNDS,
    SUM_PIECE_BITS,
    SUM_TEAM_BITS,
    SUM_LARGE_TABLE_KIB,
];
