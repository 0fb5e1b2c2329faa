//! Finding an adapter and opening a device on it.

use wgpu::{Backends, Features};

use super::versions;
use crate::error::{Error, Result, check_at_most};
use crate::plan::Profile;

/// How tests and benchmarks open a context.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The adapter at this position among those listed, in place of the fastest.
    pub adapter: Option<usize>,
    /// These limits, in place of the adapter's best.
    pub limits: Option<wgpu::Limits>,
    /// Asks for no optional feature that a kernel could use.
    pub portable: bool,
    /// Keeps naga's index clamps and loop guards, as browsers do.
    pub runtime_checks: bool,
    /// Fills scratch with garbage before each operation.
    pub dirty_scratch: bool,
    /// For checks and emulation that a test adds to the kernels.
    pub rewriting: Option<Rewriting>,
}

/// Changes to every kernel before it is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Rewriting {
    /// From a variant's name and its WGSL. The result may declare one more storage array, at the
    /// next binding, and finds the context's witness there.
    pub wgsl: fn(&str, String) -> String,
    /// What planners are told of subgroups, in place of what the device says.
    pub subgroup_sizes: Option<(u32, u32)>,
}

const KERNEL_FEATURES: Features = Features::SUBGROUP;
const TIMING_FEATURES: Features =
    Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

fn new_instance() -> wgpu::Instance {
    // OpenGL drivers have miscompiled plain loops, so that back end is used only when named.
    let descriptor = wgpu::InstanceDescriptor {
        backends: Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

pub(super) async fn list() -> Vec<wgpu::AdapterInfo> {
    versions::instance(new_instance)
        .enumerate_adapters(Backends::all())
        .await
        .iter()
        .map(wgpu::Adapter::get_info)
        .collect()
}

async fn choose(position: Option<usize>) -> Result<wgpu::Adapter> {
    let instance = versions::instance(new_instance);
    if let Some(position) = position {
        let mut adapters = instance.enumerate_adapters(Backends::all()).await;
        if let Some(last) = adapters.len().checked_sub(1) {
            check_at_most("the adapter's position, from 0,", position, last)?;
            return Ok(adapters.swap_remove(position));
        }
    }
    if let Some(wanted) = std::env::var("WGPU_ADAPTER_NAME").ok().filter(|name| !name.is_empty()) {
        let adapters = instance.enumerate_adapters(Backends::all()).await;
        let available: Vec<String> =
            adapters.iter().map(|adapter| adapter.get_info().name).collect();
        match available.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()))
        {
            Some(index) => return Ok(adapters[index].clone()),
            None if !available.is_empty() => {
                return Err(Error::NoSuchAdapter { wanted, available });
            }
            None => {}
        }
    }
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&options).await.map_err(|error| Error::NoAdapter {
        reason: match std::env::var("WGPU_BACKEND") {
            Ok(named) => {
                format!("WGPU_BACKEND is {named:?}; unset it, or name vulkan, metal or dx12")
            }
            Err(_) => error.to_string(),
        },
    })
}

pub(super) async fn open(options: &Options) -> Result<(wgpu::Device, wgpu::Queue)> {
    let adapter = choose(options.adapter).await?;
    let wanted = if options.portable { TIMING_FEATURES } else { TIMING_FEATURES | KERNEL_FEATURES };
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("rankfold"),
        required_features: adapter.features() & wanted,
        required_limits: options.limits.clone().unwrap_or_else(|| adapter.limits()),
        ..Default::default()
    };
    adapter
        .request_device(&descriptor)
        .await
        .map_err(|error| Error::Refused { message: error.to_string() })
}

pub(super) fn profile(device: &wgpu::Device, options: &Options) -> Profile {
    let info = device.adapter_info();
    let sizes = (info.subgroup_min_size, info.subgroup_max_size);
    let pretended = options.rewriting.and_then(|rewriting| rewriting.subgroup_sizes);
    Profile {
        subgroup_sizes: pretended
            .or(device.features().contains(Features::SUBGROUP).then_some(sizes)),
        ..Profile::with_limits(&device.limits())
    }
}
