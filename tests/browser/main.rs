//! The crate on WebGPU. The stage `browser` runs these in headless Chromium, and `firefox` in Firefox.

#![cfg(target_family = "wasm")]

// The suite's oracles, of which the tour needs only a part.
#[path = "../suite/blocks"]
mod blocks {
    pub mod oracle;
}
#[allow(dead_code)]
#[path = "../suite/exact.rs"]
mod exact;
#[allow(dead_code)]
#[path = "../suite/order"]
mod order {
    pub mod oracle;
    pub mod spreads;
}
#[allow(dead_code)]
#[path = "../suite/sums"]
mod sums {
    pub mod oracle;
    pub mod rules;
}
#[path = "../suite/support/compare.rs"]
mod support;
#[path = "../suite/tour/mod.rs"]
mod tour;
#[allow(dead_code)]
#[path = "../suite/trim"]
mod trim {
    pub mod oracle;
}

use std::cell::OnceCell;
use std::sync::Arc;

use rankfold::unstable::{self, Options, Variant, knobs};
use rankfold::{Context, Error, Kernel, Sort, wgpu};
use tour::{Call, Way, mishaps};
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

async fn open(options: Options) -> Context {
    let gpu = unstable::open(&Options { dirty_scratch: true, ..options }).await.unwrap();
    assert_eq!(gpu.adapter_info().backend, wgpu::Backend::BrowserWebGpu);
    gpu.device().on_uncaptured_error(Arc::new(|error| panic!("{error}")));
    gpu
}

/// The shared context with WebGPU's default limits and no optional feature. Tests run in turn.
async fn portable() -> Context {
    thread_local!(static GPU: OnceCell<Context> = const { OnceCell::new() });
    if let Some(gpu) = GPU.with(|gpu| gpu.get().cloned()) {
        return gpu;
    }
    let limits = Some(wgpu::Limits::default());
    let opened = open(Options { limits, portable: true, ..Options::default() }).await;
    GPU.with(|gpu| gpu.get_or_init(|| opened).clone())
}

fn is_firefox() -> bool {
    wgpu::web_sys::window().unwrap().navigator().user_agent().unwrap().contains("Firefox")
}

/// Only Firefox may lack them, so that Chromium cannot leave their kernels out unseen.
fn has_subgroups(gpu: &Context) -> bool {
    let offered = gpu.device().features().contains(wgpu::Features::SUBGROUP);
    assert!(offered || is_firefox(), "this browser should have subgroups");
    offered
}

/// Chromium enforces rules that naga does not, uniformity above all.
#[wasm_bindgen_test]
async fn every_variant_compiles() {
    let gpu = open(Options::default()).await;
    let mut variants = Variant::all();
    variants.retain(|variant| !variant.uses_subgroups() || has_subgroups(&gpu));
    assert!(!variants.is_empty());
    console_log!("Compiling {} variants.", variants.len());
    let mut refusals = Vec::new();
    for variant in variants {
        let source = wgpu::ShaderSource::Wgsl(variant.wgsl().unwrap().into());
        if let Some(error) = refusal(&gpu, source).await {
            refusals.push(format!("{variant:?}: {error}"));
        }
    }
    assert!(
        refusals.is_empty(),
        "{} failed:\n{}",
        refusals.len(),
        refusals[..refusals.len().min(8)].join("\n")
    );

    let divergent =
        "@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
        if i > 0 { return; }
        workgroupBarrier();
    }";
    // Firefox compiles with naga, and so accepts that. There a wrong type shows that refusals arrive.
    let faulty = if is_firefox() { "fn half() -> u32 { return 0.5f; }" } else { divergent };
    assert!(refusal(&gpu, wgpu::ShaderSource::Wgsl(faulty.into())).await.is_some());
}

async fn refusal(gpu: &Context, source: wgpu::ShaderSource<'_>) -> Option<wgpu::Error> {
    let scope = gpu.device().push_error_scope(wgpu::ErrorFilter::Validation);
    let _ = gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    scope.pop().await
}

#[wasm_bindgen_test]
async fn the_digest_with_default_limits_and_no_features() {
    for way in tour::WAYS {
        assert_eq!(tour::whole(&portable().await, way).await, tour::DIGEST, "{way:?}");
    }
}

#[wasm_bindgen_test]
async fn the_digest_with_the_adapters_limits_and_subgroups() {
    let gpu = open(Options::default()).await;
    for way in tour::WAYS {
        assert_eq!(tour::whole(&gpu, way).await, tour::DIGEST, "{way:?}");
    }
    assert_eq!(unstable::subgroup_sorts_work(&gpu), has_subgroups(&gpu).then_some(true));
}

#[wasm_bindgen_test]
async fn the_distribution_sort_with_default_limits() {
    tour::distribution::every_path(&portable().await).await;
}

#[wasm_bindgen_test]
async fn every_method_of_sums_with_the_adapters_limits() {
    tour::sums::every_path(&open(Options::default()).await).await;
}

#[wasm_bindgen_test]
async fn calls_in_encoders_submitted_out_of_order_keep_their_own_parameters() {
    mishaps::submit_late(&portable().await, 2, &[25, 26, 1000]).await;
}

#[wasm_bindgen_test]
async fn a_future_dropped_at_any_wait_leaves_the_context_usable() {
    mishaps::drop_futures(&portable().await, 27).await;
}

#[wasm_bindgen_test]
async fn any_failed_allocation_is_an_error_and_the_next_call_is_right() {
    let gpu = unstable::tuned(&portable().await, &[(knobs::host::STAGING_KIB, 64)]);
    let sort = Sort::<u32>::new(&gpu).rows(2);
    for granted in 0.. {
        gpu.release_memory();
        let mut keys = [2, 1].repeat(50_000);
        unstable::fail_allocations(&gpu, granted..u64::MAX);
        let outcome = sort.run_async(&mut keys).await;
        unstable::fail_allocations(&gpu, 0..0);
        sort.run_async(&mut keys).await.unwrap();
        assert!(keys == [1, 2].repeat(50_000));
        match outcome {
            Ok(()) => return assert!(granted > 4),
            Err(error) => assert!(matches!(error, Error::Refused { .. }), "{error}"),
        }
    }
}

#[wasm_bindgen_test]
async fn every_call_on_a_destroyed_device_is_an_error() {
    let gpu = open(Options::default()).await;
    (tour::STOPS[0].run)(Call { gpu: &gpu, way: Way::Async, len: 27 }).await.unwrap();
    gpu.device().destroy();
    mishaps::assert_lost(&gpu).await;
}

/// naga lets this barrier pass, and Firefox compiles with naga.
#[wasm_bindgen_test]
async fn what_only_the_browser_refuses_in_a_callers_kernel_is_an_error() {
    let wgsl = "@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) thread: u32) {
        if thread == 0u { workgroupBarrier(); }
    }";
    let outcome = Kernel::new_async(&portable().await, wgsl).await;
    assert!(is_firefox() || outcome.is_err_and(|error| error.to_string().contains("uniform")));
}
