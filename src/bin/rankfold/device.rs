//! The GPU on which a command computes.

use std::time::Instant;

use anyhow::Result;
use rankfold::Context;
use rankfold::wgpu::DeviceType;

use crate::terminal;
use crate::timing::{self, Stage};

pub struct Device(Context);

impl Device {
    pub fn open() -> Result<Self> {
        terminal::show_activity("computing");
        let gpu = Stage::SetUp.measure(Context::new)?;
        let adapter = gpu.adapter_info();
        if adapter.device_type == DeviceType::Cpu {
            terminal::notice(format_args!(
                "computing on a software adapter, {}, which is far slower than a GPU",
                adapter.name
            ));
        }
        if timing::is_on() {
            gpu.start_timing();
        }
        Ok(Self(gpu))
    }

    /// Runs calls of the library and nothing else, since all time but the kernels' counts as transfer.
    pub fn compute<T>(&self, calls: impl FnOnce(&Context) -> rankfold::Result<T>) -> Result<T> {
        let (start, before) = (Instant::now(), self.0.timing());
        let result = calls(&self.0)?;
        let (whole, after) = (start.elapsed(), self.0.timing());
        let (set_up, kernels) =
            (after.preparing - before.preparing, after.kernels - before.kernels);
        Stage::SetUp.add(set_up);
        Stage::Kernels.add(kernels);
        Stage::Transfer.add(whole.saturating_sub(set_up + kernels));
        Ok(result)
    }
}

/// [`Device::compute`], on a device that is opened for it.
pub fn compute<T>(calls: impl FnOnce(&Context) -> rankfold::Result<T>) -> Result<T> {
    Device::open()?.compute(calls)
}
