//! Where top-k switches algorithm.

crate::plan::knobs! {
    /// Top-k selects, rather than sorts, when a row is at least this many times as long as k.
    SELECT_RATIO = "select-ratio", 32;
}
