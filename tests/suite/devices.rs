//! Every kind of device runs everything, and gives the same bits.

use pollster::block_on;
use rankfold::unstable::{self, knobs};
use rankfold::{Context, wgpu};

use crate::support::{Setting, callers, native, open, portable};
use crate::tour::{self, Way};

fn assert_the_one_digest(gpu: &Context) {
    for way in tour::WAYS {
        assert_eq!(block_on(tour::whole(gpu, way)), tour::DIGEST, "{way:?}");
    }
}

#[test]
fn the_digest_with_the_adapters_limits_and_features() {
    let gpu = native();
    assert_the_one_digest(gpu);
    // A faulty sort with subgroups would otherwise hide behind the one that replaces it.
    if let Some(size) = Setting::get().subgroup_size {
        assert_eq!(gpu.device().features().contains(wgpu::Features::SUBGROUP), size > 0);
        assert_eq!(unstable::subgroup_sorts_work(gpu), (size > 0).then_some(true));
    }
}

#[test]
fn the_digest_on_a_callers_device_with_default_limits_and_no_features() {
    let gpu = callers();
    let mut features = gpu.device().features().iter_names();
    assert!(features.all(|(name, _)| name == "CORE_FEATURES_AND_LIMITS"));
    assert_eq!(gpu.device().limits(), wgpu::Limits::default());
    assert_the_one_digest(&gpu);
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_digest_through_the_smallest_staging_buffers() {
    let gpu = unstable::tuned(portable(), &[(knobs::host::STAGING_KIB, 64)]);
    assert_eq!(block_on(tour::whole(&gpu, Way::Async)), tour::DIGEST);
}

#[test]
fn every_method_of_sums_with_the_adapters_limits() {
    block_on(tour::sums::every_path(&open(unstable::Options::default())));
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_distribution_sort_with_the_adapters_limits() {
    block_on(tour::distribution::every_path(native()));
}

#[test]
#[ignore = "slow on a software driver: the stage `slow-tests` runs it"]
fn the_distribution_sort_with_default_limits() {
    block_on(tour::distribution::every_path(portable()));
}

#[test]
fn an_adapter_is_opened_by_its_position() {
    let adapters = Context::adapters();
    let last = Context::on_adapter(adapters.len() - 1).unwrap();
    assert_eq!(last.adapter_info().name, adapters.last().unwrap().name);
    assert!(matches!(Context::on_adapter(adapters.len()), Err(rankfold::Error::TooLarge { .. })));
}
