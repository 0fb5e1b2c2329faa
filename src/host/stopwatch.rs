//! Times the steps of calls on slices.

use web_time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::{Context, Timing, faults, lock};

#[cfg(not(target_family = "wasm"))]
impl Context {
    /// Times the calls on slices from now on, starting from zero.
    ///
    /// Their kernels and transfers then take turns rather than overlap.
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
}

/// It runs only while the context is timing.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    /// Starts on an idle GPU.
    pub(super) async fn start(gpu: &Context) -> Result<Self> {
        let mut stopwatch = Self(lock(&gpu.shared.timing).is_some().then(Instant::now));
        stopwatch.lap(gpu).await.map(|_| stopwatch)
    }

    /// Adds the time since the last lap, until the GPU is idle, to one of the totals.
    pub(super) async fn charge(
        &mut self,
        gpu: &Context,
        total: fn(&mut Timing) -> &mut Duration,
    ) -> Result<()> {
        if let (Some(lap), Some(timing)) = (self.lap(gpu).await?, &mut *lock(&gpu.shared.timing)) {
            *total(timing) += lap;
        }
        Ok(())
    }

    async fn lap(&mut self, gpu: &Context) -> Result<Option<Duration>> {
        let Some(start) = &mut self.0 else { return Ok(None) };
        let queue = &gpu.shared.queue;
        queue.wait(faults::catch(gpu.device(), || queue.submit(queue.encoder()))?).await?;
        Ok(Some(std::mem::replace(start, Instant::now()).elapsed()))
    }
}
