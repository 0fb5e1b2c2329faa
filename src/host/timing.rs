//! Times the steps of calls on slices.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::{Context, Timing, lock};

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
        let wait_until_idle = || pollster::block_on(self.shared.poller.wait(None));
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
