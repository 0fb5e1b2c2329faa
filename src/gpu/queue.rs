//! Submits, waits and maps, in a way that survives the loss of the device at any moment.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::lock::lock;
use super::poller::Poller;
use crate::error::{Error, Result};

/// A browser gives no index.
pub(crate) type Submission = Option<wgpu::SubmissionIndex>;

pub(crate) struct Queue {
    device: wgpu::Device,
    pub raw: wgpu::Queue,
    poller: Poller,
    /// Once a device is lost, any submission or poll unmaps every buffer. wgpu panics or hangs if
    /// that happens while it is mapping one, so those two kinds of call take turns here.
    turns: Arc<RwLock<()>>,
    /// Kept for a software driver, which holds up each submission until the one before is done.
    latest: Option<Mutex<Submission>>,
    pub submitted: AtomicU64,
    /// The value of `submitted` at which tests have a submission do nothing, as if the driver ended it.
    pub cut_short: AtomicU64,
}

impl Queue {
    pub(super) fn new(device: &wgpu::Device, raw: wgpu::Queue) -> Self {
        let turns = Arc::<RwLock<()>>::default();
        let poller = Poller::new(device, &turns);
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            device: device.clone(),
            raw,
            poller,
            turns,
            latest: is_software.then(Mutex::default),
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
        let _turn = self.turns.read().unwrap_or_else(PoisonError::into_inner);
        match self.raw.submit([commands]) {
            None if cfg!(not(target_family = "wasm")) => Err(Error::DeviceLost),
            submission => {
                self.latest.iter().for_each(|latest| lock(latest).clone_from(&submission));
                Ok(submission)
            }
        }
    }

    /// Returns once a submission would not block.
    pub(crate) async fn ready(&self) -> Result<()> {
        let latest = self.latest.as_ref().and_then(|latest| lock(latest).clone());
        if latest.is_some() { self.wait(latest).await } else { Ok(()) }
    }

    /// Returns once `submission`, if there is one, is done, and callbacks are on their way.
    pub(crate) async fn wait(&self, submission: Submission) -> Result<()> {
        self.poller.wait(submission).await
    }

    /// Makes a call that maps a buffer or views it.
    pub(crate) fn mapping<T, E>(&self, call: impl FnOnce() -> Result<T, E>) -> Result<T> {
        let _turn = self.turns.write().unwrap_or_else(PoisonError::into_inner);
        // The application's own polls take no turn.
        catch_unwind(AssertUnwindSafe(call)).ok().and_then(Result::ok).ok_or(Error::DeviceLost)
    }
}
