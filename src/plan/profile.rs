//! What a planner may know about a device.

use std::collections::HashMap;
use std::sync::Arc;

use crate::element::Format;
use crate::error::{IN_A_BINDING, Result, check_at_most};
use crate::shader::Kernel;

/// A tuning constant or an algorithm switch. Only tests and benchmarks move one off its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Knob {
    pub name: &'static str,
    pub default: u32,
}

/// A device as plain data, so that planning is a pure function.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    /// The most bytes in one binding. Below 2^32, so a count of words stays below 2^30.
    pub max_binding_bytes: usize,
    pub workgroup_bytes: usize,
    pub max_threads: usize,
    /// The smallest and largest size that a subgroup may have, where the device has subgroups.
    pub subgroup_sizes: Option<(u32, u32)>,
    /// Whether each kernel with subgroups that has been tried on this device passed.
    pub trials: Arc<HashMap<Kernel, bool>>,
    pub trusts_untried: bool,
    /// Whether memory is short, so that no speed is worth more scratch.
    pub is_frugal: bool,
    pub knobs: Arc<[(Knob, u32)]>,
}

impl Profile {
    /// A device with these limits and no optional feature.
    pub(crate) fn with_limits(limits: &wgpu::Limits) -> Self {
        let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Self {
            max_binding_bytes: binding.min(u32::MAX.into()) as usize & !15,
            workgroup_bytes: limits.max_compute_workgroup_storage_size as usize,
            max_threads: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x) as usize,
            subgroup_sizes: None,
            trials: Arc::default(),
            trusts_untried: false,
            is_frugal: false,
            knobs: Arc::new([]),
        }
    }

    pub(crate) fn get(&self, knob: Knob) -> usize {
        let set = self.knobs.iter().rfind(|(set, _)| *set == knob);
        set.map_or(knob.default, |&(_, value)| value) as usize
    }

    pub(crate) fn trusts(&self, kernel: impl Into<Kernel>) -> bool {
        self.trials.get(&kernel.into()).copied().unwrap_or(self.trusts_untried)
    }

    /// The most elements in one binding.
    pub(crate) fn max_len(&self, format: Format) -> usize {
        (self.max_binding_bytes / format.bytes).min(i32::MAX as usize)
    }

    /// Refuses an array that no binding can hold.
    pub(crate) fn check_fits(&self, name: &str, format: Format, len: usize) -> Result<()> {
        let what = format_args!("{IN_A_BINDING}, the length of `{name}`");
        check_at_most(what, len, self.max_len(format))
    }
}

/// Declares each knob of a module, and lists them as `ALL`.
macro_rules! knobs {
    ($($(#[$doc:meta])* $knob:ident = $name:literal, $default:expr;)*) => {
        $($(#[$doc])* pub const $knob: $crate::plan::Knob = $crate::plan::Knob { name: $name, default: $default };)*

        pub(crate) const ALL: &[$crate::plan::Knob] = &[$($knob),*];
    };
}
pub(crate) use knobs;
