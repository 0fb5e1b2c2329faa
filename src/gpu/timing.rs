//! How much of the calls on slices goes to kernels, as against moving data.

use std::time::Duration;

/// Totals from [`start_timing`](crate::Context::start_timing) to
/// [`stop_timing`](crate::Context::stop_timing). The rest of a call's time goes to moving its data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Compiling kernels and recording commands.
    pub preparing: Duration,
    /// From each submission of kernels until the GPU has finished it.
    pub kernels: Duration,
}
