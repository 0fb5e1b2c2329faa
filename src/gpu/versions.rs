//! All that differs between the versions of wgpu. The package in `wgpu30/` sets `cfg(wgpu30)`.

#[cfg(wgpu30)]
pub(super) use v30::*;
#[cfg(not(wgpu30))]
pub(super) use v31::*;

#[cfg(not(wgpu30))]
mod v31 {
    pub(crate) fn instance(new: fn() -> wgpu::Instance) -> wgpu::Instance {
        new()
    }

    /// `None` in a browser, and on a lost device.
    pub(crate) fn submit(
        queue: &wgpu::Queue,
        commands: wgpu::CommandBuffer,
    ) -> Option<wgpu::SubmissionIndex> {
        queue.submit([commands])
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn is_lost(device: &wgpu::Device) -> bool {
        device.as_core().is_some_and(|core| !core.is_valid())
    }

    /// A handle to `device` that shares no list of buffers with it, for creating one buffer.
    ///
    /// `Device::destroy` panics if a buffer on its list is being viewed, as another thread may be doing
    /// with ours. And every buffer that is dropped costs a pass over the list.
    pub(crate) fn detached(device: &wgpu::Device) -> wgpu::Device {
        #[cfg(not(target_family = "wasm"))]
        if let Some(core) = device.as_core() {
            return wgpu::Device::from_core(core);
        }
        device.clone()
    }

    /// Mapped memory that another thread may fill.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) struct Destination<'a>(pub wgpu::WriteOnly<'a, [u8]>);
}

#[cfg(wgpu30)]
mod v30 {
    /// Natively, a buffer is a number in its instance's table. Another instance would take it for one of its own.
    pub(crate) fn instance(new: fn() -> wgpu::Instance) -> wgpu::Instance {
        #[cfg(target_family = "wasm")]
        return new();
        #[cfg(not(target_family = "wasm"))]
        {
            static SHARED: std::sync::OnceLock<wgpu::Instance> = std::sync::OnceLock::new();
            SHARED.get_or_init(new).clone()
        }
    }

    pub(crate) fn submit(
        queue: &wgpu::Queue,
        commands: wgpu::CommandBuffer,
    ) -> Option<wgpu::SubmissionIndex> {
        Some(queue.submit([commands]))
    }

    /// Only a device that is alive objects to a mistake.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn is_lost(device: &wgpu::Device) -> bool {
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let mistake = wgpu::SamplerDescriptor { anisotropy_clamp: 0, ..Default::default() };
        drop(device.create_sampler(&mistake));
        pollster::block_on(scope.pop()).is_none()
    }

    pub(crate) fn detached(device: &wgpu::Device) -> wgpu::Device {
        device.clone()
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) struct Destination<'a>(pub wgpu::WriteOnly<'a, [u8]>);

    // SAFETY: it is an exclusive borrow of bytes. This version leaves only unsized types out of `Send`.
    #[cfg(not(target_family = "wasm"))]
    #[allow(unsafe_code)]
    unsafe impl Send for Destination<'_> {}
}
