//! Waits for the GPU without blocking the caller's executor.
//!
//! Natively nothing completes unless someone polls the device, so a thread does. A browser needs none.

pub(in crate::gpu) use platform::Poller;
#[cfg(not(target_family = "wasm"))]
pub(crate) use platform::block_on;

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::cell::Cell;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::{Arc, OnceLock, mpsc};
    use std::thread::JoinHandle;
    use std::time::Duration;

    use futures_intrusive::channel::shared::{OneshotSender, oneshot_channel};

    use crate::error::{Error, Result};
    use crate::gpu::Submission;
    use crate::gpu::turns::Turns;

    /// How long a poll may keep other threads from mapping.
    const TURN: Duration = Duration::from_millis(1);

    type Request = (Submission, OneshotSender<bool>);

    thread_local!(static IS_BLOCKING: Cell<bool> = const { Cell::new(false) });

    /// Runs a call to its end. This thread polls for itself, as waking another would slow a small call.
    pub(crate) fn block_on<T>(call: impl Future<Output = T>) -> T {
        let _restore = scopeguard::guard(IS_BLOCKING.replace(true), |was| IS_BLOCKING.set(was));
        pollster::block_on(call)
    }

    /// Starts its thread at first need.
    pub(in crate::gpu) struct Poller {
        device: wgpu::Device,
        turns: Arc<Turns>,
        thread: OnceLock<Option<(mpsc::Sender<Request>, JoinHandle<()>)>>,
    }

    impl Poller {
        pub(in crate::gpu) fn new(device: &wgpu::Device, turns: &Arc<Turns>) -> Self {
            Self { device: device.clone(), turns: turns.clone(), thread: OnceLock::new() }
        }

        pub(in crate::gpu) async fn wait(&self, submission: Submission) -> Result<()> {
            let succeeded = if IS_BLOCKING.get() {
                poll(&self.device, &self.turns, submission)
            } else {
                let started =
                    self.thread.get_or_init(|| start(self.device.clone(), self.turns.clone()));
                let (requests, _) =
                    started.as_ref().ok_or_else(|| Error::internal("cannot start a thread"))?;
                let (reply, done) = oneshot_channel();
                requests.send((submission, reply)).map_err(|_| Error::DeviceLost)?;
                done.receive().await == Some(true)
            };
            if succeeded { Ok(()) } else { Err(Error::DeviceLost) }
        }
    }

    fn start(
        device: wgpu::Device,
        turns: Arc<Turns>,
    ) -> Option<(mpsc::Sender<Request>, JoinHandle<()>)> {
        let (sender, requests) = mpsc::channel::<Request>();
        let serve = move || {
            for (submission, reply) in requests {
                let _ = reply.send(poll(&device, &turns, submission));
            }
        };
        Some((
            sender,
            std::thread::Builder::new().name("rankfold poller".into()).spawn(serve).ok()?,
        ))
    }

    /// Whether the device outlived the wait.
    fn poll(device: &wgpu::Device, turns: &Turns, submission: Submission) -> bool {
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(TURN) };
        let poll = || turns.shared(|| device.poll(wait.clone()));
        // wgpu panics when the driver reports a lost device during the wait.
        let mut polls = std::iter::repeat_with(|| catch_unwind(AssertUnwindSafe(poll)));
        let last = polls.find(|polled| !matches!(polled, Ok(Err(wgpu::PollError::Timeout))));
        matches!(last, Some(Ok(Ok(_))))
    }

    impl Drop for Poller {
        /// Drivers crash if the thread is still releasing the device while the process exits.
        fn drop(&mut self) {
            if let Some((requests, thread)) = self.thread.take().flatten() {
                drop(requests);
                if thread.thread().id() != std::thread::current().id() {
                    let _ = thread.join();
                }
            }
        }
    }
}

#[cfg(target_family = "wasm")]
mod platform {
    pub(in crate::gpu) struct Poller;

    impl Poller {
        pub(in crate::gpu) fn new(_: &wgpu::Device, _: &crate::gpu::turns::Turns) -> Self {
            Self
        }

        pub(in crate::gpu) async fn wait(&self, _: crate::gpu::Submission) -> crate::Result<()> {
            Ok(())
        }
    }
}
