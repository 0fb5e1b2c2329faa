//! Tuning of calls on slices.

crate::plan::knobs! {
    /// The largest staging buffer, in KiB.
    STAGING_KIB = "staging-kib", 16 << 10;
    /// The most threads that copy to or from staging memory.
    COPY_THREADS = "copy-threads", 12;
    /// The milliseconds that a submission should take at most, by a cautious estimate.
    SUBMISSION_MS = "submission-ms", 60;
    /// The fewest workgroups that a dispatch is cut to.
    LEAST_GROUPS = "least-groups", 16;
}
