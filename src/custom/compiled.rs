//! The pipeline of a caller's kernel.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::source::{self, Entry};
use super::variable::Space;
use crate::error::{Error, Result};
use crate::gpu::{SLOT_BYTES, faults, layout_of, pipeline_of};

pub(super) struct Compiled {
    pub entry: Entry,
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
}

impl Compiled {
    pub(super) fn new(device: &wgpu::Device, wgsl: &str, entry: Option<&str>) -> Result<Self> {
        // naga's back ends panic at some valid code that they cannot translate.
        let compile = AssertUnwindSafe(|| Self::compile(device, wgsl, entry));
        let failure = |_| Error::Refused { message: "naga cannot translate this WGSL".into() };
        faults::catch(device, || catch_unwind(compile).map_err(failure)?)
    }

    fn compile(device: &wgpu::Device, wgsl: &str, entry: Option<&str>) -> Result<Self> {
        let (entry, module) = source::read(wgsl, entry, device.features(), &device.limits())?;
        let buffer = |space| match space {
            Space::Uniform => (wgpu::BufferBindingType::Uniform, false),
            Space::Storage { writable } => {
                (wgpu::BufferBindingType::Storage { read_only: !writable }, false)
            }
        };
        let used = entry.variables.iter().filter(|variable| variable.is_used);
        let spaces = [Space::Uniform].into_iter().chain(used.map(|variable| variable.space));
        let (label, layout) = (Some(entry.name.as_str()), layout_of(device, spaces.map(buffer)));
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = pipeline_of(device, label, &shader, &layout, Default::default());
        Ok(Self { entry, layout, pipeline })
    }

    /// The grid and the uniforms each start a slot.
    pub(super) fn parameter_bytes(&self) -> usize {
        let uniforms =
            self.entry.variables.iter().filter(|variable| variable.space == Space::Uniform);
        let slots: u64 = uniforms.map(|uniform| uniform.size.div_ceil(SLOT_BYTES)).sum();
        ((1 + slots) * SLOT_BYTES) as usize
    }
}
