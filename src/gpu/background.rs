//! Runs slow calls into the driver on threads of their own, so that no executor has to wait for them.
//! A browser does such things in the background by itself.

use std::sync::Mutex;
use std::thread::JoinHandle;

use wgpu::WasmNotSend;

use super::lock::lock;
use crate::error::Result;

/// The threads of one context.
#[derive(Default)]
pub(crate) struct Background(Mutex<Vec<JoinHandle<()>>>);

impl Background {
    /// The task goes on if this future is dropped.
    pub(crate) async fn run<F: Future<Output: WasmNotSend + 'static>>(
        &self,
        task: impl FnOnce() -> F + WasmNotSend + 'static,
    ) -> Result<F::Output> {
        start(task, |thread| {
            let mut threads = lock(&self.0);
            threads.retain(|thread| !thread.is_finished());
            threads.push(thread);
        })
        .await
    }
}

impl Drop for Background {
    /// Drivers crash if a thread is still inside them while the process exits.
    fn drop(&mut self) {
        lock(&self.0).drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// [`Background::run`], before there is a context.
pub(super) async fn detach<F: Future<Output: WasmNotSend + 'static>>(
    task: impl FnOnce() -> F + WasmNotSend + 'static,
) -> Result<F::Output> {
    start(task, drop).await
}

#[cfg(not(target_family = "wasm"))]
async fn start<F: Future<Output: Send + 'static>>(
    task: impl FnOnce() -> F + Send + 'static,
    keep: impl FnOnce(JoinHandle<()>),
) -> Result<F::Output> {
    use crate::error::Error;

    let (reply, output) = futures_intrusive::channel::shared::oneshot_channel();
    let run = move || drop(reply.send(pollster::block_on(task())));
    let thread = std::thread::Builder::new().name("rankfold background".into()).spawn(run);
    keep(thread.map_err(|_| Error::internal("cannot start a thread"))?);
    output.receive().await.ok_or_else(|| Error::internal("a call into the driver panicked"))
}

#[cfg(target_family = "wasm")]
async fn start<F: Future>(
    task: impl FnOnce() -> F,
    _: impl FnOnce(JoinHandle<()>),
) -> Result<F::Output> {
    Ok(task().await)
}
