//! Kernels in the caller's own WGSL.

mod arguments;
mod call;
mod compiled;
mod dispatch;
mod entry;
mod grid;
pub(crate) mod source;
mod variable;

use std::fmt;
use std::sync::Arc;

pub use arguments::{Bindable, Threads};
pub use call::KernelCall;
use compiled::Compiled;
pub(crate) use grid::plan_grid;
use wgpu::BufferUsages;

use crate::error::Result;
use crate::gpu::faults::Watch;
use crate::gpu::{Context, GpuArray};
use crate::plan::Work;

/// A compute shader of your own, whose arrays and uniforms are bound by their names in the WGSL.
///
/// It keeps every runtime check, and its workgroup memory starts as zeros. `arrayLength` is an array's
/// true length. A clone shares the pipeline.
///
/// ```
/// use rankfold::{Context, Kernel};
///
/// const WGSL: &str = "
///     @group(0) @binding(0) var<storage, read_write> x: array<f32>;
///     @group(0) @binding(1) var<uniform> factor: f32;
///
///     @compute @workgroup_size(64)
///     fn main(@builtin(global_invocation_id) id: vec3u) {
///         if id.x < arrayLength(&x) { x[id.x] *= factor; }
///     }";
///
/// let scale = Kernel::new(&Context::new()?, WGSL)?;
/// let mut x = [1.0f32, 2.0, 3.0];
/// scale.bind("x", &mut x).uniform("factor", &2.0f32).run(3)?;
/// assert_eq!(x, [2.0, 4.0, 6.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel {
    gpu: Context,
    compiled: Arc<Compiled>,
    /// Where the GPU sizes a dispatch by a count, just before it. So all calls can share it.
    grid: GpuArray<u32>,
}

impl Kernel {
    /// Compiles `wgsl`, which has one compute entry point, and allocates all that recording it needs.
    pub fn new(gpu: &Context, wgsl: &str) -> Result<Self> {
        Self::ready(gpu, Compiled::new(gpu.device(), wgsl, None)?)
    }

    /// [`new`](Self::new), for the entry point with this name.
    pub fn with_entry(gpu: &Context, wgsl: &str, entry: &str) -> Result<Self> {
        Self::ready(gpu, Compiled::new(gpu.device(), wgsl, Some(entry))?)
    }

    /// [`new`](Self::new), without blocking. In a browser, only this waits for the browser's own
    /// compiler, which is stricter than naga.
    pub async fn new_async(gpu: &Context, wgsl: &str) -> Result<Self> {
        Self::compile(gpu, wgsl.into(), None).await
    }

    /// [`new_async`](Self::new_async), for the entry point with this name.
    pub async fn with_entry_async(gpu: &Context, wgsl: &str, entry: &str) -> Result<Self> {
        Self::compile(gpu, wgsl.into(), Some(entry.into())).await
    }

    async fn compile(gpu: &Context, wgsl: String, entry: Option<String>) -> Result<Self> {
        let device = gpu.device().clone();
        let compile = || async move {
            let watch = Watch::open(&device);
            let compiled = Compiled::new(&device, &wgsl, entry.as_deref());
            watch.close().await.and(compiled)
        };
        let compiled = gpu.shared.background.run(compile).await??;
        gpu.compile(Self::sizing(gpu)?.kernels().collect()).await?;
        Self::ready(gpu, compiled)
    }

    fn sizing(gpu: &Context) -> Result<Work> {
        Work::plan(gpu.profile(), |work: &mut Work| plan_grid(work, [1; 3], [1; 3]))
    }

    fn ready(gpu: &Context, compiled: Compiled) -> Result<Self> {
        gpu.allocate_for(&Self::sizing(gpu)?)?;
        gpu.shared.memory.reserve_parameters(compiled.parameter_bytes())?;
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT;
        let grid = gpu.shared.memory.buffer("rankfold grid", 4 * grid::WORDS as u64, usage)?;
        let grid = GpuArray::owning(grid, grid::WORDS);
        Ok(Self { gpu: gpu.clone(), compiled: compiled.into(), grid })
    }

    /// Begins a call, with [`KernelCall::bind`].
    pub fn bind<'a>(&'a self, name: &'a str, array: impl Bindable<'a>) -> KernelCall<'a> {
        KernelCall::new(self).bind(name, array)
    }

    /// Begins a call, with [`KernelCall::uniform`].
    pub fn uniform<'a>(&'a self, name: &'a str, value: &impl bytemuck::NoUninit) -> KernelCall<'a> {
        KernelCall::new(self).uniform(name, value)
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Kernel")
            .field("entry", &self.compiled.entry.name)
            .finish_non_exhaustive()
    }
}
