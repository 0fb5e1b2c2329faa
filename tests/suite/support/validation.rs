//! wgpu only logs what the Vulkan validation layers say. This makes it fail the run.

use std::io::Write;

struct Fatal;

impl log::Log for Fatal {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("wgpu_hal::vulkan::instance")
    }

    /// It is called from inside the driver, where a panic cannot unwind.
    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let _ = writeln!(std::io::stderr(), "\nVulkan said: {}", record.args());
            std::process::abort();
        }
    }

    fn flush(&self) {}
}

pub(super) fn end_the_run_at_any_message() {
    log::set_logger(&Fatal).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "it must end the run: CI runs it to show that the layers are loaded and heard"]
fn a_breach_of_vulkans_rules() {
    use rankfold::wgpu::hal::{self, Device};

    let backwards = hal::SamplerDescriptor {
        label: None,
        address_modes: Default::default(),
        mag_filter: Default::default(),
        min_filter: Default::default(),
        mipmap_filter: Default::default(),
        lod_clamp: 2.0..1.0,
        compare: None,
        anisotropy_clamp: 1,
        border_color: None,
    };
    // SAFETY: the sampler is never used, and the device outlives it.
    unsafe {
        let device = super::portable().device().as_hal::<hal::api::Vulkan>().unwrap();
        device.destroy_sampler(device.create_sampler(&backwards).unwrap());
    }
}
