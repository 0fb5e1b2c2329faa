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

/// A handle to `device` that shares no list of buffers with it, for creating one buffer.
///
/// `Device::destroy` panics if a buffer on its list is being viewed, as another thread may be doing
/// with ours. And every buffer that is dropped costs a pass over the list.
pub(super) fn detached(device: &wgpu::Device) -> wgpu::Device {
    #[cfg(not(target_family = "wasm"))]
    if let Some(core) = device.as_core() {
        return wgpu::Device::from_core(core);
    }
    device.clone()
}

/// Whether `buffer` is alive and belongs to `device`. wgpu tells only by refusing to use it.
pub(super) fn is_usable(device: &wgpu::Device, buffer: &wgpu::Buffer) -> bool {
    let ty = wgpu::BufferBindingType::Storage { read_only: true };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    }];
    let word = wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(4) };
    let bind = || {
        let layout = &device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries =
            &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(word) }];
        Ok(device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }))
    };
    catch(device, bind).is_ok()
}
