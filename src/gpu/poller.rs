//! Waits for the GPU without blocking the caller's executor.
//!
//! Natively nothing completes unless someone polls the device, so a thread does. A browser needs none.

pub(super) use platform::Poller;

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::{OnceLock, mpsc};
    use std::thread::JoinHandle;

    use futures_intrusive::channel::shared::{OneshotSender, oneshot_channel};

    use crate::error::{Error, Result};

    type Request = (Option<wgpu::SubmissionIndex>, OneshotSender<bool>);

    /// Starts its thread at first need.
    #[derive(Default)]
    pub(in crate::gpu) struct Poller(OnceLock<Option<(mpsc::Sender<Request>, JoinHandle<()>)>>);

    impl Poller {
        /// Returns once `submission` (or all work) is done and its callbacks are on their way.
        pub(in crate::gpu) async fn wait(
            &self,
            device: &wgpu::Device,
            submission: Option<wgpu::SubmissionIndex>,
        ) -> Result<()> {
            let started = self.0.get_or_init(|| start(device.clone()));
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
            if let Some((requests, thread)) = self.0.take().flatten() {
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
    #[derive(Default)]
    pub(in crate::gpu) struct Poller {}

    impl Poller {
        pub(in crate::gpu) async fn wait(
            &self,
            _: &wgpu::Device,
            _: Option<wgpu::SubmissionIndex>,
        ) -> crate::Result<()> {
            Ok(())
        }
    }
}
