//! `rankfold devices`

use std::io::{self, Write};

use anyhow::Result;
use rankfold::Context;
use rankfold::wgpu::DeviceType;

pub fn run() -> Result<()> {
    let chosen = Context::new()?.adapter_info();
    let mut out = io::stdout().lock();
    let adapters = Context::adapters();
    let in_use = adapters.iter().position(|adapter| *adapter == chosen);
    for (position, adapter) in adapters.iter().enumerate() {
        let mark = if Some(position) == in_use { '*' } else { ' ' };
        let kind = match adapter.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", adapter.driver, adapter.driver_info);
        writeln!(out, "{mark} {}: {kind}, {}, {}", adapter.name, adapter.backend, driver.trim())?;
    }
    Ok(())
}
