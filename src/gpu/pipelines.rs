//! Compiles kernels on first use, and keeps them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex};

use super::adapter::Options;
use super::faults;
use super::lock::lock;
use crate::error::Result;
use crate::shader::{Interface, Kernel};

pub(super) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub interface: Interface,
    pub compiled_on: std::thread::ThreadId,
}

/// Locked while its kernel compiles, so that threads wait only for the kernel that they need.
type Entry = Arc<Mutex<Option<Arc<Pipeline>>>>;

pub(crate) struct Pipelines {
    device: wgpu::Device,
    options: Options,
    entries: Mutex<HashMap<Kernel, Entry>>,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, options: &Options) -> Self {
        Self { device: device.clone(), options: options.clone(), entries: Mutex::default() }
    }

    pub(super) fn get(&self, kernel: Kernel) -> Result<Arc<Pipeline>> {
        let entry = lock(&self.entries).entry(kernel).or_default().clone();
        let mut entry = lock(&entry);
        if let Some(pipeline) = &*entry {
            return Ok(pipeline.clone());
        }
        static LISTED: LazyLock<HashSet<Kernel>> =
            LazyLock::new(|| Kernel::all().into_iter().collect());
        debug_assert!(LISTED.contains(&kernel), "{kernel:?} is missing from the list of variants");
        let pipeline = faults::catch(&self.device, || self.compile(kernel))?;
        Ok(entry.insert(Arc::new(pipeline)).clone())
    }

    /// Those of `kernels` for which [`get`](Self::get) would compile or wait.
    pub(super) fn missing(&self, kernels: impl Iterator<Item = Kernel>) -> HashSet<Kernel> {
        let entries = lock(&self.entries);
        let is_ready = |entry: &Entry| entry.try_lock().is_ok_and(|pipeline| pipeline.is_some());
        kernels.filter(|kernel| !entries.get(kernel).is_some_and(is_ready)).collect()
    }

    /// Compiles side by side, which shortens a first call. A browser does that by itself.
    pub(super) fn compile_all(&self, kernels: &HashSet<Kernel>) -> Result<()> {
        #[cfg(not(target_family = "wasm"))]
        if kernels.len() > 1 {
            std::thread::scope(|scope| {
                // After a failure here, the kernel is compiled again below, which reports it.
                for &kernel in kernels {
                    let compile = move || drop(self.get(kernel));
                    drop(std::thread::Builder::new().spawn_scoped(scope, compile));
                }
            });
        }
        kernels.iter().try_for_each(|&kernel| self.get(kernel).map(drop))
    }

    /// Each compiled kernel, and the thread that compiled it.
    pub(crate) fn compiled(&self) -> Vec<(Kernel, std::thread::ThreadId)> {
        let compiled =
            |(&kernel, entry): (_, &Entry)| Some((kernel, lock(entry).as_ref()?.compiled_on));
        lock(&self.entries).iter().filter_map(compiled).collect()
    }

    fn compile(&self, kernel: Kernel) -> Result<Pipeline> {
        let (device, name) = (&self.device, format!("{kernel:?}"));
        let label = Some(name.as_str());
        let source = kernel.source();
        let mut wgsl = source.wgsl()?;
        let interface = Interface::of(&wgsl)?;
        let mut witness = None;
        if let Some(rewriting) = self.options.rewriting {
            wgsl = (rewriting.wgsl)(&name, wgsl);
            witness = Some(wgpu::BufferBindingType::Storage { read_only: false });
        }

        let arrays = interface.arrays.iter();
        let arrays =
            arrays.map(|array| wgpu::BufferBindingType::Storage { read_only: !array.writable });
        let arrays = arrays.chain(witness).map(|array| (array, false));
        let layout =
            layout_of(device, [(wgpu::BufferBindingType::Uniform, true)].into_iter().chain(arrays));
        let module = self.module(label, format!("{}{wgsl}", source.target_prefix()));
        let options = wgpu::PipelineCompilationOptions {
            constants: &[],
            zero_initialize_workgroup_memory: false,
        };
        let pipeline = pipeline_of(device, label, &module, &layout, options);
        Ok(Pipeline { pipeline, layout, interface, compiled_on: std::thread::current().id() })
    }

    #[allow(unsafe_code)]
    fn module(&self, label: Option<&str>, wgsl: String) -> wgpu::ShaderModule {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            bounds_checks: self.options.runtime_checks,
            force_loop_bounding: self.options.runtime_checks,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: only this crate's kernels come here. Their loops end, the recorder checks every
        // array's length, and they check each index, offset and count that comes from a caller.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }
}

/// Each buffer takes the next binding, and says whether its offset is dynamic.
pub(crate) fn layout_of(
    device: &wgpu::Device,
    buffers: impl Iterator<Item = (wgpu::BufferBindingType, bool)>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, (ty, has_dynamic_offset))| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
        count: None,
    };
    let entries = &Vec::from_iter((0..).zip(buffers).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// The module has one entry point.
pub(crate) fn pipeline_of(
    device: &wgpu::Device,
    label: Option<&str>,
    module: &wgpu::ShaderModule,
    layout: &wgpu::BindGroupLayout,
    compilation_options: wgpu::PipelineCompilationOptions<'_>,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(layout)],
            immediate_size: 0,
        })),
        module,
        entry_point: None,
        compilation_options,
        cache: None,
    })
}
