//! The device, and everything that is kept between calls.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::BufferUsages;

use super::adapter::{self, Options};
use super::array::GpuArray;
use super::background::{Background, detach};
use super::copier::Copier;
use super::lock::lock;
use super::memory::{ARRAY_USAGE, Memory};
use super::pipelines::Pipelines;
use super::queue::Queue;
use super::timeline::Timeline;
use super::timing::Timing;
use super::watchers::Watchers;
use crate::element::Element;
use crate::error::{Error, Result};
use crate::plan::{Knob, Pace, Profile};
use crate::shader::Kernel;

const SMALLEST_BUDGET: u64 = 4 << 20;

/// A GPU device with its compiled kernels and reusable memory.
///
/// Open one and keep it. Clones are cheap and share everything, also between threads.
///
/// Any future may be dropped midway, and the context stays usable, as it does after every error but
/// [`Error::DeviceLost`]. A slice that such a call was to write may then hold part of its result.
///
/// ```
/// let gpu = rankfold::Context::new()?;
/// let array = gpu.upload(&[3u32, 1, 2])?;
/// assert_eq!(gpu.read(&array.slice(1..)?)?, [1, 2]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    pub(crate) shared: Arc<Shared>,
    knobs: Arc<[(Knob, u32)]>,
    /// Set only in the clone that an operation holds.
    pub(crate) watchers: Watchers,
}

pub(crate) struct Shared {
    pub background: Background,
    device: wgpu::Device,
    pub queue: Queue,
    pub limits: wgpu::Limits,
    profile: Profile,
    pub(super) dirty_scratch: bool,
    pub pipelines: Arc<Pipelines>,
    trials: Mutex<Arc<HashMap<Kernel, bool>>>,
    pub pace: Mutex<Pace>,
    pub memory: Memory,
    pub copier: Copier,
    pub timeline: Mutex<Option<Timeline>>,
    pub timing: Mutex<Option<Timing>>,
    /// Set when a plan with less scratch had to stand in, until memory is released.
    pub is_frugal: AtomicBool,
    /// Bound to every kernel that a test has rewritten.
    pub witness: OnceLock<wgpu::Buffer>,
}

impl Context {
    /// Opens the fastest Vulkan, Metal, DirectX 12 or WebGPU adapter, with its best limits.
    ///
    /// `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` pick another. OpenGL is used only when named.
    #[cfg(not(target_family = "wasm"))]
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::new_async())
    }

    /// [`new`](Self::new), without blocking.
    pub async fn new_async() -> Result<Self> {
        Self::open(&Options::default()).await
    }

    /// Opens the adapter at this position in [`adapters`](Self::adapters), which tells apart cards of one name.
    #[cfg(not(target_family = "wasm"))]
    pub fn on_adapter(position: usize) -> Result<Self> {
        pollster::block_on(Self::open(&Options { adapter: Some(position), ..Options::default() }))
    }

    /// Uses your device. WebGPU's default limits and no features are enough for every operation.
    ///
    /// `Features::SUBGROUP` and the adapter's own limits make some faster. The device's error
    /// handler and lost callback are left alone.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self::adopt(device, queue, &Options::default())
    }

    /// The adapters among which [`new`](Self::new) chooses.
    #[cfg(not(target_family = "wasm"))]
    pub fn adapters() -> Vec<wgpu::AdapterInfo> {
        pollster::block_on(Self::adapters_async())
    }

    /// [`adapters`](Self::adapters), without blocking.
    pub async fn adapters_async() -> Vec<wgpu::AdapterInfo> {
        detach(adapter::list).await.unwrap_or_default()
    }

    pub(crate) async fn open(options: &Options) -> Result<Self> {
        let asked = options.clone();
        let (device, queue) = detach(|| async move { adapter::open(&asked).await }).await??;
        Ok(Self::adopt(device, queue, options))
    }

    #[cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
    fn adopt(device: wgpu::Device, queue: wgpu::Queue, options: &Options) -> Self {
        let shared = Shared {
            background: Background::default(),
            queue: Queue::new(&device, queue),
            limits: device.limits(),
            profile: adapter::profile(&device, options),
            dirty_scratch: options.dirty_scratch,
            pipelines: Arc::new(Pipelines::new(&device, options)),
            trials: Mutex::default(),
            pace: Mutex::default(),
            memory: Memory::new(&device),
            copier: Copier::default(),
            timeline: Mutex::default(),
            timing: Mutex::default(),
            is_frugal: AtomicBool::new(false),
            witness: OnceLock::new(),
            device,
        };
        Self { shared: Arc::new(shared), knobs: Arc::new([]), watchers: Watchers::default() }
    }

    /// The device, for making encoders and buffers.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue, for submitting recorded work.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue.raw
    }

    /// The adapter's name, kind, back end and driver.
    pub fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.device().adapter_info()
    }

    /// A new array of `len` zeros.
    pub fn zeros<T: Element>(&self, len: usize) -> Result<GpuArray<T>> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64).max(1);
        let size = bytes.checked_next_multiple_of(4).unwrap_or(u64::MAX);
        let usage =
            ARRAY_USAGE | BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::INDIRECT;
        Ok(GpuArray::owning(self.shared.memory.buffer("rankfold array", size, usage)?, len))
    }

    /// Bounds the GPU and staging memory of a call on slices that can work in bands. The default
    /// is 512 MiB, and the least is 4 MiB.
    ///
    /// A sort needs its whole array on the GPU, whatever the budget. Calls that run at the same
    /// time may each use the budget.
    pub fn set_memory_budget(&self, bytes: u64) -> Result<()> {
        if bytes < SMALLEST_BUDGET {
            let what = "the memory budget in bytes".into();
            return Err(Error::TooSmall { what, actual: bytes, limit: SMALLEST_BUDGET });
        }
        self.shared.memory.set_budget(bytes);
        Ok(())
    }

    /// Frees the scratch and staging memory that is kept for later calls. Work under way is unharmed.
    pub fn release_memory(&self) {
        self.shared.memory.release();
        self.shared.is_frugal.store(false, Relaxed);
    }

    pub(crate) fn profile(&self) -> Profile {
        let (profile, trials) = (&self.shared.profile, lock(&self.shared.trials).clone());
        // Where subgroups have only one size, a kernel that has passed vouches for the others.
        let is_fixed = profile.subgroup_sizes.is_some_and(|(least, most)| least == most);
        let trusts_untried =
            is_fixed && !trials.is_empty() && trials.values().all(|&passed| passed);
        let is_frugal = self.shared.is_frugal.load(Relaxed);
        Profile { trials, trusts_untried, is_frugal, knobs: self.knobs.clone(), ..profile.clone() }
    }

    /// Frees what is kept, and has later plans take as little scratch as they can.
    pub(crate) fn turn_frugal(&self) {
        self.shared.memory.release();
        self.shared.is_frugal.store(true, Relaxed);
    }

    pub(crate) fn note_trial(&self, kernel: Kernel, passed: bool) {
        Arc::make_mut(&mut lock(&self.shared.trials)).insert(kernel, passed);
    }

    pub(crate) fn tuned(&self, knobs: &[(Knob, u32)]) -> Self {
        Self { knobs: self.knobs.iter().chain(knobs).copied().collect(), ..self.clone() }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Context")
            .field("adapter", &self.adapter_info().name)
            .finish_non_exhaustive()
    }
}
