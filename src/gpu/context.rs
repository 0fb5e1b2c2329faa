//! The device, and everything that is kept between calls.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::BufferUsages;

use super::adapter::{self, Options};
use super::array::GpuArray;
use super::copier::Copier;
use super::faults;
use super::memory::{ARRAY_USAGE, Memory};
use super::pipelines::Pipelines;
use super::poller::Poller;
use super::timeline::Timeline;
use crate::element::Element;
use crate::error::{Error, Result, check_len};
use crate::plan::{Knob, Profile};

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
}

pub(crate) struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub(super) limits: wgpu::Limits,
    profile: Profile,
    pub(super) dirty_scratch: bool,
    pub(super) pipelines: Pipelines,
    /// Unset until the sorts that use subgroups have been tried on this device.
    pub subgroup_sorts_work: OnceLock<bool>,
    pub memory: Memory,
    pub copier: Copier,
    pub poller: Poller,
    pub timeline: Mutex<Option<Timeline>>,
    #[cfg(not(target_family = "wasm"))]
    pub timing: Mutex<Option<super::timing::Timing>>,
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
        adapter::list().await
    }

    pub(crate) async fn open(options: &Options) -> Result<Self> {
        let (device, queue) = adapter::open(options).await?;
        Ok(Self::adopt(device, queue, options))
    }

    #[cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
    fn adopt(device: wgpu::Device, queue: wgpu::Queue, options: &Options) -> Self {
        let shared = Shared {
            limits: device.limits(),
            profile: adapter::profile(&device),
            dirty_scratch: options.dirty_scratch,
            pipelines: Pipelines::new(options.runtime_checks),
            subgroup_sorts_work: OnceLock::new(),
            memory: Memory::new(&device),
            copier: Copier::default(),
            poller: Poller::new(&device),
            timeline: Mutex::default(),
            #[cfg(not(target_family = "wasm"))]
            timing: Mutex::default(),
            device,
            queue,
        };
        Self { shared: Arc::new(shared), knobs: Arc::new([]) }
    }

    /// The device, for making encoders and buffers.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue, for submitting recorded work.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// The adapter's name, kind, back end and driver.
    pub fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.device().adapter_info()
    }

    /// A new array of `len` zeros.
    pub fn zeros<T: Element>(&self, len: usize) -> Result<GpuArray<T>> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64).max(1);
        let size = bytes.checked_next_multiple_of(16).unwrap_or(u64::MAX);
        let usage =
            ARRAY_USAGE | BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::INDIRECT;
        Ok(GpuArray::owning(self.shared.memory.buffer("rankfold array", size, usage)?, len))
    }

    /// A new array that holds `data`. It does not wait for the GPU.
    pub fn upload<T: Element>(&self, data: &[T]) -> Result<GpuArray<T>> {
        let array = self.zeros(data.len())?;
        self.write(&array, data).map(|()| array)
    }

    /// Overwrites `array` with `data`, ahead of the next submission. It does not wait for the GPU.
    ///
    /// The buffer needs the usage `COPY_DST`, and the array must cover whole 32-bit words, unless
    /// it is all of an array from [`zeros`](Self::zeros) or [`upload`](Self::upload).
    pub fn write<T: Element>(&self, array: &GpuArray<T>, data: &[T]) -> Result<()> {
        check_len("data", data.len(), array.len())?;
        let raw = array.raw();
        raw.require(BufferUsages::COPY_DST)?;
        if !raw.offset.is_multiple_of(4) {
            return Err(Error::Misaligned { offset: raw.offset, alignment: 4 });
        }
        if !raw.bytes.is_multiple_of(4) && !array.is_padded() {
            return Err(Error::Misaligned { offset: raw.offset + raw.bytes, alignment: 4 });
        }
        faults::catch(self.device(), || {
            raw.write(self.queue(), bytemuck::cast_slice(data));
            Ok(())
        })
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
    }

    pub(crate) fn profile(&self) -> Profile {
        Profile {
            subgroup_sorts_checked: self.shared.subgroup_sorts_work.get() == Some(&true),
            knobs: self.knobs.clone(),
            ..self.shared.profile.clone()
        }
    }

    pub(crate) fn tuned(&self, knobs: &[(Knob, u32)]) -> Self {
        Self {
            shared: self.shared.clone(),
            knobs: self.knobs.iter().chain(knobs).copied().collect(),
        }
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
