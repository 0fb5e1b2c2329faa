//! Tuning of transfers between the host and the GPU.

use super::Knob;

/// The largest staging buffer, in KiB.
pub const STAGING_KIB: Knob = Knob::new("staging-kib", 16 << 10);
/// The most threads that copy to or from staging memory.
pub const COPY_THREADS: Knob = Knob::new("copy-threads", 8);

pub const ALL: &[Knob] = &[STAGING_KIB, COPY_THREADS];
