//! The compiler of RADV, Mesa's driver for AMD GPUs.
//!
//! With `RADV_FORCE_FAMILY` it offers a device that compiles but cannot run. wgpu cannot open that
//! one, so this speaks Vulkan.

use std::collections::HashMap;

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use naga::back::spv;
use rankfold::unstable::Variant;
use rayon::prelude::*;

use super::{Outcome, chosen, validated};

const REPORTED: [&str; 6] =
    ["Instructions", "VGPRs", "SGPRs", "Spilled VGPRs", "Spilled SGPRs", "Scratch size"];

/// As wgpu writes it for the pipelines of `src/gpu/pipelines.rs`, with the bindings that it uses.
fn spirv_of(variant: Variant) -> Outcome<(Vec<u32>, Vec<vk::DescriptorSetLayoutBinding<'static>>)> {
    let (module, info) = validated(variant)?;
    let options = spv::Options {
        lang_version: (1, 6),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    let bindings = module.global_variables.iter().filter_map(|(_, global)| {
        let kind = match global.space {
            naga::AddressSpace::Uniform => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            _ => vk::DescriptorType::STORAGE_BUFFER,
        };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(global.binding?.binding);
        Some(
            binding
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE),
        )
    });
    Ok((spv::write_vec(&module, &info, &options, None)?, bindings.collect()))
}

/// Nothing is destroyed: the run ends with the test.
struct Radv {
    _library: ash::Entry,
    device: ash::Device,
    executables: executables::Device,
}

impl Radv {
    fn open(family: &str) -> Outcome<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = vk::InstanceCreateInfo::default().application_info(&application);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let robust = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&robust)
            .push_next(&mut statistics);
        // SAFETY: each call takes complete descriptions, and handles from the calls before it.
        unsafe {
            let library = ash::Entry::load()?;
            let instance = library.create_instance(&instance, None)?;
            let gpu = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let properties = instance.get_physical_device_properties(gpu);
            let name = properties.device_name_as_c_str()?.to_str()?;
            assert!(name.to_lowercase().contains(family), "expected {family}, found {name}");
            let device = instance.create_device(gpu, &device, None)?;
            let executables = executables::Device::new(&instance, &device);
            Ok(Self { _library: library, device, executables })
        }
    }

    /// The compiler's statistics, by name.
    fn compile(&self, variant: Variant) -> Outcome<HashMap<String, u64>> {
        let (spirv, bindings) = spirv_of(variant)?;
        let device = &self.device;
        // SAFETY: as in `open`. naga has validated the module, and RADV's statistics are all `u64`s.
        unsafe {
            let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set, None)?];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let module = vk::ShaderModuleCreateInfo::default().code(&spirv);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .flags(vk::PipelineShaderStageCreateFlags::ALLOW_VARYING_SUBGROUP_SIZE)
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(device.create_shader_module(&module, None)?)
                .name(c"main");
            let pipeline = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .layout(device.create_pipeline_layout(&layout, None)?)
                .stage(stage);
            let pipelines = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None)
                .map_err(|(_, error)| error)?;
            let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipelines[0]);
            let statistics = self.executables.get_pipeline_executable_statistics(&executable)?;
            let named = statistics.iter().map(|statistic| {
                Ok((statistic.name_as_c_str()?.to_str()?.to_owned(), statistic.value.u64))
            });
            named.collect()
        }
    }
}

#[test]
#[ignore = "it needs RADV: the stage `amd` runs it"]
fn every_variant_compiles() {
    let family = std::env::var("RADV_FORCE_FAMILY").expect("the stage names the GPU");
    let radv = Radv::open(&family).unwrap();
    let compile = |variant| {
        let statistics =
            radv.compile(variant).unwrap_or_else(|error| panic!("{variant:?}: {error}"));
        assert!(statistics["Instructions"] > 1, "{variant:?} has no code");
        (variant, statistics)
    };
    let compiled: Vec<_> = chosen().into_par_iter().map(compile).collect();

    println!("Compiled {} variants for {family}.", compiled.len());
    for name in REPORTED {
        let users = compiled.iter().filter(|(_, statistics)| statistics[name] > 0);
        let count = users.clone().count();
        match users.max_by_key(|(_, statistics)| statistics[name]) {
            Some((variant, most)) => {
                println!("{name:>14}: in {count}, at most {} in {variant:?}", most[name])
            }
            None => println!("{name:>14}: none"),
        }
    }
}
