//! Compiles kernels on first use, and keeps them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex};

use super::faults;
use super::lock::lock;
use crate::error::Result;
use crate::shader::{Interface, Kernel};

pub(super) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub interface: Interface,
}

/// Locked while its kernel compiles, so that threads wait only for the kernel that they need.
type Entry = Arc<Mutex<Option<Arc<Pipeline>>>>;

pub(super) struct Pipelines {
    entries: Mutex<HashMap<Kernel, Entry>>,
    runtime_checks: bool,
}

impl Pipelines {
    pub(super) fn new(runtime_checks: bool) -> Self {
        Self { entries: Mutex::default(), runtime_checks }
    }

    pub(super) fn get(&self, device: &wgpu::Device, kernel: Kernel) -> Result<Arc<Pipeline>> {
        let entry = lock(&self.entries).entry(kernel).or_default().clone();
        let mut entry = lock(&entry);
        if let Some(pipeline) = &*entry {
            return Ok(pipeline.clone());
        }
        static LISTED: LazyLock<HashSet<Kernel>> =
            LazyLock::new(|| Kernel::all().into_iter().collect());
        debug_assert!(LISTED.contains(&kernel), "{kernel:?} is missing from the list of variants");
        let pipeline = faults::catch(device, || self.compile(device, kernel))?;
        Ok(entry.insert(Arc::new(pipeline)).clone())
    }

    /// Compiles the kernels that are new side by side, which shortens a first call.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn warm(&self, device: &wgpu::Device, kernels: impl Iterator<Item = Kernel>) {
        let entries = lock(&self.entries);
        let new: HashSet<Kernel> = kernels.filter(|kernel| !entries.contains_key(kernel)).collect();
        drop(entries);
        if new.len() > 1 {
            std::thread::scope(|scope| {
                // After a failure here, `get` compiles the kernel again and reports it.
                for kernel in new {
                    let compile = move || drop(self.get(device, kernel));
                    drop(std::thread::Builder::new().spawn_scoped(scope, compile));
                }
            });
        }
    }

    /// A browser compiles in the background by itself.
    #[cfg(target_family = "wasm")]
    pub(super) fn warm(&self, _: &wgpu::Device, _: impl Iterator<Item = Kernel>) {}

    fn compile(&self, device: &wgpu::Device, kernel: Kernel) -> Result<Pipeline> {
        let name = format!("{kernel:?}");
        let label = Some(name.as_str());
        let source = kernel.source();
        let wgsl = source.wgsl()?;
        let interface = Interface::of(&wgsl)?;

        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let arrays = interface.arrays.iter();
        let arrays =
            arrays.map(|array| wgpu::BufferBindingType::Storage { read_only: !array.writable });
        let types = [wgpu::BufferBindingType::Uniform].into_iter().chain(arrays);
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &self.module(device, label, format!("{}{wgsl}", source.target_prefix())),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        Ok(Pipeline { pipeline, layout, interface })
    }

    #[allow(unsafe_code)]
    fn module(
        &self,
        device: &wgpu::Device,
        label: Option<&str>,
        wgsl: String,
    ) -> wgpu::ShaderModule {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            bounds_checks: self.runtime_checks,
            force_loop_bounding: self.runtime_checks,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: only this crate's kernels come here. Their loops end, the recorder checks every
        // array's length, and they check each index, offset and count that comes from a caller.
        unsafe { device.create_shader_module_trusted(descriptor, checks) }
    }
}
