//! Contexts, routes and comparisons that the tests share.

mod compare;
mod setting;
pub mod validation;

use std::cell::{Cell, RefCell};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub use compare::{assert_same_bits, digest};
use rankfold::unstable::{self, Options};
use rankfold::{Context, Element, GpuArray, Result, wgpu};
pub use setting::Setting;
use wgpu::BufferUsages as Usages;

/// Opens a context with dirty scratch, in the run's [`Setting`]. With no adapter the test fails.
pub fn open(options: Options) -> Context {
    let setting = Setting::get();
    let options = setting.apply(Options { dirty_scratch: true, ..options });
    let gpu =
        pollster::block_on(unstable::open(&options)).unwrap_or_else(|error| panic!("{error}"));
    setting.assert_adapter(&gpu.adapter_info());
    gpu
}

/// WebGPU's default limits, and no optional feature.
pub fn portable_options() -> Options {
    Options { limits: Some(wgpu::Limits::default()), portable: true, ..Options::default() }
}

/// The shared context with WebGPU's default limits and no optional feature.
pub fn portable() -> &'static Context {
    static GPU: LazyLock<Context> = LazyLock::new(|| open(portable_options()));
    &GPU
}

/// The shared context with the adapter's own limits and features.
pub fn native() -> &'static Context {
    static GPU: LazyLock<Context> = LazyLock::new(|| open(Options::default()));
    &GPU
}

/// A context on a device opened as an application would, for one test at a time.
pub fn callers() -> MutexGuard<'static, Context> {
    static GPU: LazyLock<Mutex<Context>> = LazyLock::new(|| {
        let setting = Setting::get();
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
        let adapter = pollster::block_on(adapter).unwrap();
        setting.assert_adapter(&adapter.get_info());
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Mutex::new(Context::from_device(device, queue))
    });
    let gpu = GPU.lock().unwrap_or_else(PoisonError::into_inner);
    unstable::fail_allocations(&gpu, 0..0);
    gpu
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Blocking,
    Async,
    Recorded,
}

pub const ROUTES: [Route; 3] = [Route::Blocking, Route::Async, Route::Recorded];

/// Runs a future on another thread's executor, which also proves that it is `Send`.
pub fn wait<T: Send>(future: impl Future<Output = T> + Send) -> T {
    std::thread::scope(|scope| scope.spawn(|| pollster::block_on(future)).join().unwrap())
}

/// Submits what `record` records.
pub fn submit(
    gpu: &Context,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
) -> Result<()> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    record(&mut encoder)?;
    gpu.queue().submit([encoder.finish()]);
    Ok(())
}

pub fn buffer(gpu: &Context, size: u64, usage: Usages) -> wgpu::Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    gpu.device().create_buffer(&descriptor)
}

thread_local!(static GUARD_LEN: Cell<usize> = const { Cell::new(67) });

/// During `run`, each [`Guarded`] array is the whole of its buffer, as an application's may be.
pub fn without_guards(run: impl FnOnce()) {
    let usual = GUARD_LEN.replace(0);
    run();
    GUARD_LEN.set(usual);
}

thread_local!(static POOL: RefCell<Option<(wgpu::Buffer, u64)>> = const { RefCell::new(None) });

const ARRAY_USAGE: Usages = Usages::STORAGE.union(Usages::COPY_SRC).union(Usages::COPY_DST);

/// During `run`, [`Guarded`] arrays lie close together in one buffer, as a pooled allocator's do.
pub fn in_one_buffer(gpu: &Context, run: impl FnOnce()) {
    let usual = GUARD_LEN.replace(1);
    POOL.set(Some((buffer(gpu, 1 << 24, ARRAY_USAGE), 0)));
    run();
    POOL.set(None);
    GUARD_LEN.set(usual);
}

/// A buffer and an offset in it.
fn room_for(gpu: &Context, bytes: u64) -> (wgpu::Buffer, u64) {
    POOL.with_borrow_mut(|pool| match pool {
        Some((pool, next)) if *next + bytes <= pool.size() => {
            (pool.clone(), std::mem::replace(next, (*next + bytes).next_multiple_of(8)))
        }
        _ => (buffer(gpu, bytes, ARRAY_USAGE), 0),
    })
}

/// An array at an awkward offset in a larger buffer, between guards that must stay as they are.
pub struct Guarded<T> {
    gpu: Context,
    whole: GpuArray<T>,
    pub array: GpuArray<T>,
}

impl<T: Element> Guarded<T> {
    fn garbage(len: usize) -> Vec<T> {
        vec![bytemuck::pod_read_unaligned(&[0xa5; 8][..size_of::<T>()]); len]
    }

    pub fn new(gpu: &Context, data: &[T]) -> Self {
        let guard = Self::garbage(GUARD_LEN.get());
        let whole = [&guard, data, &guard].concat();
        let mut bytes = bytemuck::cast_slice::<T, u8>(&whole).to_vec();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let (buffer, offset) = room_for(gpu, bytes.len() as u64);
        gpu.queue().write_buffer(&buffer, offset, &bytes);
        let whole = GpuArray::from_buffer(&buffer, offset, whole.len()).unwrap();
        let array = whole.slice(guard.len()..guard.len() + data.len()).unwrap();
        Self { gpu: gpu.clone(), whole, array }
    }

    /// An output that starts as garbage.
    pub fn output(gpu: &Context, len: usize) -> Self {
        Self::new(gpu, &Self::garbage(len))
    }

    pub fn read(&self) -> Vec<T> {
        let whole = self.gpu.read(&self.whole).unwrap();
        let guard = Self::garbage((whole.len() - self.array.len()) / 2);
        let (before, rest) = whole.split_at(guard.len());
        let (data, after) = rest.split_at(self.array.len());
        assert_same_bits(before, &guard, "the guard before the array");
        assert_same_bits(after, &guard, "the guard after the array");
        data.to_vec()
    }
}
