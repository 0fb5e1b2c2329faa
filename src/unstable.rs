//! Hooks for this crate's own tests and benchmarks. Nothing here is promised to stay.

use std::sync::atomic::Ordering::Relaxed;

pub use crate::gpu::memory::MemoryUse;
pub use crate::gpu::{Options, Rewriting};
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
    let gpu = Context::open(options).await?;
    if options.rewriting.is_some() {
        let words = gpu.zeros::<u32>(4)?;
        gpu.shared.witness.get_or_init(|| words.buffer().clone());
    }
    Ok(gpu)
}

/// The four words that rewritten kernels may write to.
pub fn witness(gpu: &Context) -> Option<GpuArray<u32>> {
    gpu.shared.witness.get().map(|buffer| GpuArray::owning(buffer.clone(), 4))
}

/// A context that shares everything with `gpu`, but plans with these settings.
pub fn tuned(gpu: &Context, settings: &[(Knob, u32)]) -> Context {
    gpu.tuned(settings)
}

/// Whether every kernel with subgroups that has been tried passed, once one has been.
pub fn subgroup_sorts_work(gpu: &Context) -> Option<bool> {
    trials(gpu).into_iter().map(|(_, passed)| passed).reduce(|all, passed| all && passed)
}

pub fn trials(gpu: &Context) -> Vec<(Variant, bool)> {
    gpu.profile().trials.iter().map(|(&kernel, &passed)| (Variant(kernel), passed)).collect()
}

/// Each variant that has been compiled, and the thread that did it.
pub fn compiled(gpu: &Context) -> Vec<(Variant, std::thread::ThreadId)> {
    gpu.shared
        .pipelines
        .compiled()
        .into_iter()
        .map(|(kernel, thread)| (Variant(kernel), thread))
        .collect()
}

/// How many submissions the context has made.
pub fn submissions(gpu: &Context) -> u64 {
    gpu.shared.queue.submitted.load(Relaxed)
}

/// Has one of the coming submissions do nothing, counting the next as 0, as if the driver had ended it.
pub fn cut_short(gpu: &Context, coming: u64) {
    gpu.shared.queue.cut_short.store(submissions(gpu).saturating_add(coming), Relaxed);
}

pub fn memory_use(gpu: &Context) -> MemoryUse {
    gpu.shared.memory.usage()
}

/// Makes these of the coming allocations fail, counting the next as 0.
pub fn fail_allocations(gpu: &Context, coming: std::ops::Range<u64>) {
    gpu.shared.memory.fail_allocations(coming);
}

/// Makes every allocation of an array with more bytes fail.
pub fn refuse_allocations_over(gpu: &Context, bytes: u64) {
    gpu.shared.memory.refuse_allocations_over(bytes);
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// The module that runs an entry point of a caller's WGSL, at WebGPU's default limits.
pub fn callers_module(wgsl: &str, entry: &str) -> Result<naga::Module> {
    let (features, limits) = Default::default();
    crate::custom::source::read(wgsl, Some(entry), features, &limits).map(|(_, module)| module)
}
