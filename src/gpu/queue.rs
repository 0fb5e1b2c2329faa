//! Submits, waits and maps, in a way that survives the loss of the device at any moment.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::poller::Poller;
use super::turns::Turns;
use super::versions;
use crate::error::{Error, Result};

/// A browser gives no index.
pub(crate) type Submission = Option<wgpu::SubmissionIndex>;

pub(crate) struct Queue {
    device: wgpu::Device,
    pub raw: wgpu::Queue,
    poller: Poller,
    turns: Arc<Turns>,
    is_software: bool,
    pub submitted: AtomicU64,
    /// The value of `submitted` at which tests have a submission do nothing, as if the driver ended it.
    pub cut_short: AtomicU64,
}

impl Queue {
    pub(super) fn new(device: &wgpu::Device, raw: wgpu::Queue) -> Self {
        let turns = Arc::<Turns>::default();
        let poller = Poller::new(device, &turns);
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            device: device.clone(),
            raw,
            poller,
            turns,
            is_software,
            submitted: 0.into(),
            cut_short: u64::MAX.into(),
        }
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn submit(&self, mut encoder: wgpu::CommandEncoder) -> Result<Submission> {
        if self.submitted.fetch_add(1, Relaxed) == self.cut_short.load(Relaxed) {
            encoder = self.encoder();
        }
        let commands = encoder.finish();
        match self.turns.shared(|| versions::submit(&self.raw, commands)) {
            None if cfg!(not(target_family = "wasm")) => Err(Error::DeviceLost),
            submission => Ok(submission),
        }
    }

    /// Returns once a submission would not block. A software driver holds it until those before are done.
    pub(crate) async fn ready(&self) -> Result<()> {
        if self.is_software { self.wait(None).await } else { Ok(()) }
    }

    /// Returns once `submission`, or else all work, is done, and callbacks are on their way.
    pub(crate) async fn wait(&self, submission: Submission) -> Result<()> {
        self.poller.wait(submission).await
    }

    /// Makes a call that maps a buffer or views it.
    pub(crate) fn mapping<T, E>(&self, call: impl FnOnce() -> Result<T, E>) -> Result<T> {
        // The application's own polls take no turn.
        let outcome = self.turns.alone(|| catch_unwind(AssertUnwindSafe(call)));
        outcome.ok().and_then(Result::ok).ok_or(Error::DeviceLost)
    }
}
