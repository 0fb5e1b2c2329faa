//! The device that a run of the tests expects, from the environment.

use std::env;
use std::sync::LazyLock;

use rankfold::unstable::Options;
use rankfold::wgpu;

pub struct Setting {
    /// `RANKFOLD_TEST_ADAPTER`: text that the adapter's name or driver must contain.
    adapter: String,
    /// `RANKFOLD_TEST_SUBGROUP`: the size that subgroups must have, or 0 to run without them.
    pub subgroup_size: Option<u32>,
    /// `RANKFOLD_TEST_CHECKS=1` keeps naga's runtime checks on.
    runtime_checks: bool,
}

impl Setting {
    /// `RANKFOLD_TEST_VALIDATION=1` also makes any message of the Vulkan validation layers fatal.
    pub fn get() -> &'static Self {
        static SETTING: LazyLock<Setting> = LazyLock::new(|| {
            let is_on = |name| env::var(name).is_ok_and(|value| value == "1");
            if is_on("RANKFOLD_TEST_VALIDATION") {
                super::validation::end_the_run_at_any_message();
            }
            let size = |text: String| text.parse().expect("RANKFOLD_TEST_SUBGROUP is a number");
            Setting {
                adapter: env::var("RANKFOLD_TEST_ADAPTER").unwrap_or_default(),
                subgroup_size: env::var("RANKFOLD_TEST_SUBGROUP").ok().map(size),
                runtime_checks: is_on("RANKFOLD_TEST_CHECKS"),
            }
        });
        &SETTING
    }

    pub fn apply(&self, options: Options) -> Options {
        let portable = options.portable || self.subgroup_size == Some(0);
        Options { portable, runtime_checks: self.runtime_checks, ..options }
    }

    pub fn assert_adapter(&self, info: &wgpu::AdapterInfo) {
        assert_ne!(info.backend, wgpu::Backend::Gl);
        let found = format!("{} {} {}", info.name, info.driver, info.driver_info);
        assert!(found.contains(&self.adapter), "expected {:?}, found {found:?}", self.adapter);
        if let Some(size @ 1..) = self.subgroup_size {
            assert_eq!([info.subgroup_min_size, info.subgroup_max_size], [size; 2], "subgroups");
        }
    }
}
