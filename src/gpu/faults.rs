//! Turns wgpu's errors into this crate's, without touching the device's own error handler.

use wgpu::{ErrorFilter, ErrorScopeGuard};

use crate::error::{Error, Result};

/// Catches the errors that wgpu raises on this thread, until it is closed.
pub(crate) struct Watch([ErrorScopeGuard; 3]);

impl Watch {
    pub(crate) fn open(device: &wgpu::Device) -> Self {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let mut scopes = filters.map(|filter| device.push_error_scope(filter));
        // Scopes close innermost first. That puts memory first, whose failure causes the others.
        scopes.reverse();
        Self(scopes)
    }

    pub(crate) fn close(self) -> impl Future<Output = Result<()>> + 'static {
        let outcomes = self.0.map(ErrorScopeGuard::pop);
        async move {
            for outcome in outcomes {
                match outcome.await {
                    Some(wgpu::Error::OutOfMemory { .. }) => return Err(Error::OutOfMemory),
                    Some(error) => return Err(Error::Refused { message: error.to_string() }),
                    None => {}
                }
            }
            Ok(())
        }
    }
}

/// Runs `calls` and reports wgpu's errors at once.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn catch<T>(device: &wgpu::Device, calls: impl FnOnce() -> Result<T>) -> Result<T> {
    use std::task::{Context, Poll, Waker};

    let watch = Watch::open(device);
    let result = calls();
    match std::pin::pin!(watch.close()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Err(error)) => Err(error),
        // wgpu raises no error on a lost device: it silently does nothing.
        _ if device.as_core().is_some_and(|core| !core.is_valid()) => Err(Error::DeviceLost),
        _ => result,
    }
}

/// A browser reports errors only later, so they go on to an enclosing watch or to the handler.
#[cfg(target_family = "wasm")]
pub(crate) fn catch<T>(_: &wgpu::Device, calls: impl FnOnce() -> Result<T>) -> Result<T> {
    calls()
}
