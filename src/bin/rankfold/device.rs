//! The GPU on which a command computes.

use std::time::Instant;

use anyhow::Result;
use rankfold::wgpu::DeviceType;
use rankfold::{Context, Timing};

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
        Ok(Self(gpu))
    }

    /// Runs calls of the library and nothing else, since all time but the kernels' counts as transfer.
    pub fn compute<T>(&self, calls: impl FnOnce(&Context) -> rankfold::Result<T>) -> Result<T> {
        if timing::is_on() {
            self.0.start_timing();
        }
        let start = Instant::now();
        let result = calls(&self.0)?;
        let (whole, Timing { preparing, kernels, .. }) = (start.elapsed(), self.0.stop_timing());
        Stage::SetUp.add(preparing);
        Stage::Kernels.add(kernels);
        Stage::Transfer.add(whole.saturating_sub(preparing + kernels));
        Ok(result)
    }
}

/// [`Device::compute`], on a device that is opened for it.
pub fn compute<T>(calls: impl FnOnce(&Context) -> rankfold::Result<T>) -> Result<T> {
    Device::open()?.compute(calls)
}
