//! Turns wgpu's errors into this crate's, without touching the device's own error handler.

use wgpu::{ErrorFilter, ErrorScopeGuard};

use super::array::RawArray;
use super::launch::{Span, bind_group};
use super::pipelines::layout_of;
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
        _ if super::versions::is_lost(device) => Err(Error::DeviceLost),
        _ => result,
    }
}

/// A browser reports errors only later, so they go on to an enclosing watch or to the handler.
#[cfg(target_family = "wasm")]
pub(crate) fn catch<T>(_: &wgpu::Device, calls: impl FnOnce() -> Result<T>) -> Result<T> {
    calls()
}

/// Names the one of `arrays` that explains why wgpu refused some work, if any does.
pub(crate) fn blame<'a>(
    device: &wgpu::Device,
    error: Error,
    mut arrays: impl Iterator<Item = (&'a str, &'a RawArray)>,
) -> Error {
    match arrays.find(|(_, array)| !is_usable(device, &array.buffer)) {
        Some((name, _)) => error.blaming(&format!("`{name}`")),
        None => error,
    }
}

/// Whether `buffer` is alive and belongs to `device`. wgpu tells only by refusing to use it.
fn is_usable(device: &wgpu::Device, buffer: &wgpu::Buffer) -> bool {
    let bind = || {
        let storage = wgpu::BufferBindingType::Storage { read_only: true };
        let layout = layout_of(device, [(storage, false)].into_iter());
        Ok(bind_group(device, &layout, [Span { buffer, offset: 0, size: 4 }].into_iter()))
    };
    catch(device, bind).is_ok()
}
