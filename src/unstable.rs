//! Hooks for this crate's own tests and benchmarks. Nothing here is promised to stay.

pub use crate::gpu::Options;
pub use crate::gpu::memory::MemoryUse;
use crate::gpu::{Timeline, lock};
pub use crate::plan::Knob;
use crate::shader::Kernel;
use crate::{Context, Error, GpuArray, Result};

/// Every family's tuning constants and algorithm switches.
pub mod knobs {
    pub use crate::host::tuning as host;
    pub use crate::passes::order::tuning as order;
    pub use crate::sort::tuning as sort;
    pub use crate::trim::tuning as trim;
    pub mod sum {
        pub use crate::sum::tuning::*;
    }

    pub fn named(name: &str) -> Option<super::Knob> {
        let all = [host::ALL, order::ALL, sort::ALL, sum::ALL, trim::ALL];
        all.into_iter().flatten().find(|knob| knob.name == name).copied()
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
    gpu.shared.subgroup_sorts_work.get().copied()
}

pub fn memory_use(gpu: &Context) -> MemoryUse {
    gpu.shared.memory.usage()
}

/// Makes these of the coming allocations fail, counting the next as 0.
pub fn fail_allocations(gpu: &Context, coming: std::ops::Range<u64>) {
    gpu.shared.memory.fail_allocations(coming);
}

/// Runs what `record` records, and gives each dispatch's kernel and milliseconds.
pub async fn time_dispatches(
    gpu: &Context,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
) -> Result<Vec<(String, f64)>> {
    if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return Err(Error::Refused { message: "this device has no timestamps".into() });
    }
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    *lock(&gpu.shared.timeline) = Some(Timeline::new(gpu.device()));
    let recorded = record(&mut encoder);
    let timeline = lock(&gpu.shared.timeline).take();
    recorded?;

    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    let ticks = gpu.shared.memory.buffer("rankfold timestamps", Timeline::BYTES, usage)?;
    let kernels = timeline.map_or_else(Vec::new, |timeline| timeline.resolve(&mut encoder, &ticks));
    gpu.queue().submit([encoder.finish()]);
    let ticks = gpu.read_async(&GpuArray::<u64>::owning(ticks, 2 * kernels.len())).await?;
    let tick_ms = f64::from(gpu.queue().get_timestamp_period()) / 1e6;
    let times = ticks.chunks(2).map(|ticks| ticks[1].saturating_sub(ticks[0]) as f64 * tick_ms);
    Ok(kernels.iter().map(|kernel| format!("{kernel:?}")).zip(times).collect())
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
