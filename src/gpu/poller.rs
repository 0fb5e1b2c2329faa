//! Waits for the GPU without blocking the caller's executor.
//!
//! Natively nothing completes unless someone polls the device, so a thread does. A browser needs none.

pub(crate) use platform::Poller;

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::{OnceLock, mpsc};
    use std::thread::JoinHandle;

    use futures_intrusive::channel::shared::{OneshotSender, oneshot_channel};

    use crate::error::{Error, Result};

    type Request = (Option<wgpu::SubmissionIndex>, OneshotSender<bool>);

    /// Starts its thread at first need.
    pub(crate) struct Poller {
        device: wgpu::Device,
        thread: OnceLock<Option<(mpsc::Sender<Request>, JoinHandle<()>)>>,
    }

    impl Poller {
        pub(crate) fn new(device: &wgpu::Device) -> Self {
            Self { device: device.clone(), thread: OnceLock::new() }
        }

        /// Returns once `submission` (or all work) is done and its callbacks are on their way.
        pub(crate) async fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
            let started = self.thread.get_or_init(|| start(self.device.clone()));
            let (requests, _) =
                started.as_ref().ok_or_else(|| Error::internal("cannot start a thread"))?;
            let (reply, done) = oneshot_channel();
            requests.send((submission, reply)).map_err(|_| Error::DeviceLost)?;
            if done.receive().await == Some(true) { Ok(()) } else { Err(Error::DeviceLost) }
        }
    }

    fn start(device: wgpu::Device) -> Option<(mpsc::Sender<Request>, JoinHandle<()>)> {
        let (sender, requests) = mpsc::channel::<Request>();
        let poll = move || {
            for (submission_index, reply) in requests {
                let wait = wgpu::PollType::Wait { submission_index, timeout: None };
                // wgpu panics when the driver reports a lost device during the wait.
                let polled = catch_unwind(AssertUnwindSafe(|| device.poll(wait)));
                let _ = reply.send(matches!(polled, Ok(Ok(_))));
            }
        };
        Some((sender, std::thread::Builder::new().name("rankfold poller".into()).spawn(poll).ok()?))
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
    pub(crate) struct Poller;

    impl Poller {
        pub(crate) fn new(_: &wgpu::Device) -> Self {
            Self
        }

        pub(crate) async fn wait(&self, _: Option<wgpu::SubmissionIndex>) -> crate::Result<()> {
            Ok(())
        }
    }
}
