//! Hooks for this crate's own tests and benchmarks. Nothing here is promised to stay.

pub use crate::gpu::{Knob, MemoryUse, Options};
use crate::shader::Kernel;
use crate::{Context, Result};

/// Every family's tuning constants and algorithm switches.
pub mod knobs {
    pub use crate::gpu::tuning::{COPY_THREADS, STAGING_KIB};
    pub use crate::passes::order::tuning as order;
    pub use crate::sum::tuning::{
        SUM_LARGE_TABLE_KIB, SUM_METHOD, SUM_PIECE_BITS, SUM_SCAN_RESULTS, SUM_SCAN_UPDATES,
        SUM_SMALL_WORDS,
    };
    pub use crate::trim::tuning as trim;

    pub fn named(name: &str) -> Option<super::Knob> {
        let families = [crate::gpu::tuning::ALL, order::ALL, crate::sum::tuning::ALL, trim::ALL];
        families.into_iter().flatten().find(|knob| knob.name == name).copied()
    }
}

pub async fn open(options: &Options) -> Result<Context> {
    Context::open(options).await
}

/// A context that shares everything with `gpu`, but plans with these settings.
pub fn tuned(gpu: &Context, settings: &[(Knob, u32)]) -> Context {
    gpu.tuned(settings)
}

/// Whether the sorts with subgroups passed their check, once it has run.
pub fn subgroup_sorts_work(gpu: &Context) -> Option<bool> {
    gpu.subgroup_sorts_work().get().copied()
}

pub fn memory_use(gpu: &Context) -> MemoryUse {
    gpu.memory_use()
}

/// Makes these of the coming allocations fail, counting the next as 0.
pub fn fail_allocations(gpu: &Context, coming: std::ops::Range<u64>) {
    gpu.fail_allocations(coming);
}

/// Runs what `record` records, and gives each dispatch's kernel and milliseconds.
pub async fn time_dispatches(
    gpu: &Context,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
) -> Result<Vec<(String, f64)>> {
    gpu.time_dispatches(record).await
}

/// One entry of the closed list of kernels.
#[derive(Clone, Copy, Debug)]
pub struct Variant(Kernel);

impl Variant {
    pub fn all() -> Vec<Self> {
        Kernel::all().into_iter().map(Self).collect()
    }

    pub fn uses_subgroups(self) -> bool {
        self.0.source().uses_subgroups()
    }

    /// The WGSL as this target's compiler takes it.
    pub fn wgsl(self) -> Result<String> {
        let source = self.0.source();
        Ok(format!("{}{}", source.target_prefix(), source.wgsl()?))
    }
}
