//! Where top-k switches algorithm, and how ranks are written.

crate::plan::knobs! {
    /// Top-k selects, rather than sorts, when a row is at least this many times as long as k.
    SELECT_RATIO = "select-ratio", 32;
    /// Rows that a workgroup holds are sorted all the same if they are no longer than this,
    LONGEST_UNSELECTED = "longest-unselected", 1024;
    /// or if they have fewer keys than this in all.
    FEWEST_SELECTED = "fewest-selected", 1 << 22;
    /// The ranks of a long line are written in sweeps over ranges of this many, which stay in the cache.
    RANKS_A_SWEEP = "ranks-a-sweep", 1 << 22;
}
