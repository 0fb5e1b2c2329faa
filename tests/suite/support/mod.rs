//! Contexts, routes and comparisons that the tests share.

use std::fmt::Debug;
use std::sync::LazyLock;

use rankfold::unstable::{self, Options};
use rankfold::{Context, Element, GpuArray, Result, wgpu};

/// Opens a context with dirty scratch. With no adapter the test fails.
///
/// `RANKFOLD_TEST_CHECKS=1` keeps naga's runtime checks on. `RANKFOLD_TEST_ADAPTER` is text that
/// the adapter's name or driver must contain.
pub fn open(options: Options) -> Context {
    let runtime_checks = std::env::var("RANKFOLD_TEST_CHECKS").is_ok_and(|value| value == "1");
    let options = Options { dirty_scratch: true, runtime_checks, ..options };
    let gpu =
        pollster::block_on(unstable::open(&options)).unwrap_or_else(|error| panic!("{error}"));
    let info = gpu.adapter_info();
    assert_ne!(info.backend, wgpu::Backend::Gl);
    let expected = std::env::var("RANKFOLD_TEST_ADAPTER").unwrap_or_default();
    let found = format!("{} {} {}", info.name, info.driver, info.driver_info);
    assert!(found.contains(&expected), "expected the adapter {expected:?}, found {found:?}");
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

/// An array at an awkward offset in a larger buffer, between guards that must stay as they are.
pub struct Guarded<T> {
    gpu: Context,
    whole: GpuArray<T>,
    pub array: GpuArray<T>,
}

impl<T: Element> Guarded<T> {
    const GUARD_LEN: usize = 67;

    fn guard() -> Vec<T> {
        vec![bytemuck::pod_read_unaligned(&[0xa5; 8][..size_of::<T>()]); Self::GUARD_LEN]
    }

    pub fn new(gpu: &Context, data: &[T]) -> Self {
        let whole = gpu.upload(&[&Self::guard(), data, &Self::guard()].concat()).unwrap();
        let array = whole.slice(Self::GUARD_LEN..Self::GUARD_LEN + data.len()).unwrap();
        Self { gpu: gpu.clone(), whole, array }
    }

    /// An output that starts as garbage.
    pub fn output(gpu: &Context, len: usize) -> Self {
        Self::new(gpu, &vec![Self::guard()[0]; len])
    }

    pub fn read(&self) -> Vec<T> {
        let whole = self.gpu.read(&self.whole).unwrap();
        let (before, rest) = whole.split_at(Self::GUARD_LEN);
        let (data, after) = rest.split_at(self.array.len());
        assert_same_bits(before, &Self::guard(), "the guard before the array");
        assert_same_bits(after, &Self::guard(), "the guard after the array");
        data.to_vec()
    }
}

/// Names the first difference, rather than printing both arrays.
#[track_caller]
pub fn assert_same_bits<T: Element>(actual: &[T], expected: &[T], what: impl Debug) {
    assert_eq!(actual.len(), expected.len(), "the length of {what:?}");
    if bytemuck::cast_slice::<T, u8>(actual) == bytemuck::cast_slice::<T, u8>(expected) {
        return;
    }
    for (at, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let same = bytemuck::bytes_of(actual) == bytemuck::bytes_of(expected);
        assert!(same, "{what:?}: element {at} is {actual:?}, not {expected:?}");
    }
}

/// FNV-1a, to compare results between devices.
pub fn digest<T: Element>(values: &[T]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytemuck::cast_slice::<T, u8>(values).iter().fold(0xcbf2_9ce4_8422_2325, step)
}
