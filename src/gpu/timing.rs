//! How much of the calls on slices goes to kernels, as against moving data.

use std::time::{Duration, Instant};

use super::Context;
use super::context::lock;
use crate::error::Result;

/// Totals from [`Context::start_timing`] to [`Context::stop_timing`]. The rest of a call's time goes to moving its data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Compiling kernels and recording commands.
    pub preparing: Duration,
    /// From each submission of kernels until the GPU has finished it.
    pub kernels: Duration,
}

impl Context {
    /// Times the calls on slices from now on, starting from zero.
    ///
    /// Their kernels and transfers then take turns rather than overlap, and async calls block.
    ///
    /// ```
    /// let gpu = rankfold::Context::new()?;
    /// gpu.start_timing();
    /// rankfold::Sort::new(&gpu).run(&mut [3u32, 1, 2])?;
    /// assert!(!gpu.stop_timing().kernels.is_zero());
    /// # Ok::<(), rankfold::Error>(())
    /// ```
    pub fn start_timing(&self) {
        *lock(&self.shared.timing) = Some(Timing::default());
    }

    /// Gives the times since [`start_timing`](Self::start_timing), or zeros, and stops timing.
    pub fn stop_timing(&self) -> Timing {
        lock(&self.shared.timing).take().unwrap_or_default()
    }

    /// Runs `step`. When timing, it does so on an idle GPU, and adds its time to one of the totals.
    pub(super) fn timed<T>(
        &self,
        total: fn(&mut Timing) -> &mut Duration,
        step: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if lock(&self.shared.timing).is_none() {
            return step();
        }
        let wait_until_idle = || pollster::block_on(self.shared.poller.wait(self.device(), None));
        wait_until_idle()?;
        let start = Instant::now();
        let result = step()?;
        wait_until_idle()?;
        if let Some(timing) = &mut *lock(&self.shared.timing) {
            *total(timing) += start.elapsed();
        }
        Ok(result)
    }
}
