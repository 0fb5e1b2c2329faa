//! Tuning of transfers between the host and the GPU.

crate::plan::knobs! {
    /// The largest staging buffer, in KiB.
    STAGING_KIB = "staging-kib", 16 << 10;
    /// The most threads that copy to or from staging memory.
    COPY_THREADS = "copy-threads", 8;
}
