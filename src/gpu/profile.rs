//! What a planner may know about a device.

use std::sync::Arc;

use crate::error::{Result, check_at_most};

/// A tuning constant or an algorithm switch. Only tests and benchmarks move one off its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Knob {
    pub name: &'static str,
    pub default: u32,
}

impl Knob {
    pub(crate) const fn new(name: &'static str, default: u32) -> Self {
        Self { name, default }
    }
}

/// A device as plain data, so that planning is a pure function.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    /// The most bytes in one binding. Below 2^32, so a count of words stays below 2^30.
    pub max_binding_bytes: usize,
    pub workgroup_bytes: u32,
    pub max_threads: u32,
    /// The smallest and largest size that a subgroup may have, where the device has subgroups.
    pub subgroup_sizes: Option<(u32, u32)>,
    /// Whether the sorts that use subgroups have passed their check on this device.
    pub subgroup_sorts_checked: bool,
    pub knobs: Arc<[(Knob, u32)]>,
}

impl Profile {
    pub(super) fn of(device: &wgpu::Device) -> Self {
        let info = device.adapter_info();
        let features = device.features();
        let subgroup_sizes = (info.subgroup_min_size, info.subgroup_max_size);
        Self {
            subgroup_sizes: features.contains(wgpu::Features::SUBGROUP).then_some(subgroup_sizes),
            ..Self::with_limits(&device.limits())
        }
    }

    /// A device with these limits and no optional feature.
    pub(crate) fn with_limits(limits: &wgpu::Limits) -> Self {
        let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Self {
            max_binding_bytes: binding.min(u32::MAX.into()) as usize & !15,
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            max_threads: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x),
            subgroup_sizes: None,
            subgroup_sorts_checked: false,
            knobs: Arc::new([]),
        }
    }

    pub(crate) fn get(&self, knob: Knob) -> u32 {
        self.knobs.iter().rfind(|(set, _)| *set == knob).map_or(knob.default, |&(_, value)| value)
    }

    /// The most elements in one binding.
    pub(crate) fn max_len<T>(&self) -> usize {
        (self.max_binding_bytes / size_of::<T>()).min(i32::MAX as usize)
    }

    /// Refuses an array that no binding can hold. Call it first, so that planning cannot overflow.
    pub(crate) fn check_fits<T>(&self, name: &str, len: usize) -> Result<()> {
        if len <= self.max_len::<T>() {
            return Ok(());
        }
        check_at_most(
            &format!("for one binding on this device, the length of `{name}`"),
            len,
            self.max_len::<T>(),
        )
    }
}
