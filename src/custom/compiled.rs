//! From the caller's WGSL to a pipeline, with the place of any mistake in it.

use std::error::Error as _;
use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::valid::{ModuleInfo, ValidationFlags};
use naga::{AddressSpace, Module, ShaderStage, Span};

use super::entry::wrapped;
use super::variable::{Space, Variable};
use crate::error::{Error, Result, check_at_most};
use crate::gpu::{SLOT_BYTES, faults, layout_of, pipeline_of};

pub(super) struct Compiled {
    pub name: String,
    pub group: [u32; 3],
    /// Those that the entry point uses take the bindings from 1 on.
    pub variables: Vec<Variable>,
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
}

pub(super) fn refusal(wgsl: &str, span: Option<Span>, message: impl Into<String>) -> Error {
    let place = span.unwrap_or_default().location(wgsl);
    Error::BadWgsl { line: place.line_number, column: place.line_position, message: message.into() }
}

fn validated(device: &wgpu::Device, wgsl: &str) -> Result<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| {
        let span = error.labels().next().map(|(span, _)| span);
        refusal(wgsl, span, error.emit_to_string(wgsl).trim_start_matches("error: ").trim_end())
    })?;
    let (downlevel, flags) = (wgpu::DownlevelFlags::all(), ValidationFlags::all());
    let mut validator = wgpu_naga_bridge::create_validator(device.features(), downlevel, flags);
    let info = validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        let message = causes.fold(error.to_string(), |all, cause| format!("{all}: {cause}"));
        // The spans narrow from the function to the expression.
        refusal(wgsl, error.spans().last().map(|&(span, _)| span), message)
    })?;
    Ok((module, info))
}

fn entry_in(module: &Module, wanted: Option<&str>) -> Result<usize> {
    let all = module.entry_points.iter().enumerate();
    let computing = Vec::from_iter(all.filter(|(_, entry)| entry.stage == ShaderStage::Compute));
    let names = Vec::from_iter(computing.iter().map(|(_, entry)| entry.name.as_str()));
    let found = match wanted {
        Some(wanted) => names.iter().position(|&name| name == wanted).ok_or_else(|| {
            Error::invalid("the entry point", format!("{wanted:?}"), format!("one of {names:?}"))
        }),
        None if names.len() == 1 => Ok(0),
        None => Err(Error::invalid(
            "the list of `@compute` functions",
            format!("{names:?}"),
            "one long, unless `Kernel::with_entry` chooses",
        )),
    };
    found.map(|at| computing[at].0)
}

impl Compiled {
    pub(super) fn new(device: &wgpu::Device, wgsl: &str, entry: Option<&str>) -> Result<Self> {
        // naga's back ends panic at some valid code that they cannot translate.
        let compile = AssertUnwindSafe(|| Self::compile(device, wgsl, entry));
        let failure = |_| Error::Refused { message: "naga cannot translate this WGSL".into() };
        faults::catch(device, || catch_unwind(compile).map_err(failure)?)
    }

    fn compile(device: &wgpu::Device, wgsl: &str, entry: Option<&str>) -> Result<Self> {
        let (module, info) = validated(device, wgsl)?;
        let at = entry_in(&module, entry)?;
        let (entry, uses) = (&module.entry_points[at], info.get_entry_point(at));
        if let Some(size) = entry.workgroup_size_overrides.into_iter().flatten().flatten().next() {
            let span = module.global_expressions.get_span(size);
            return Err(refusal(
                wgsl,
                Some(span),
                "a workgroup size must be `const`, not `override`",
            ));
        }
        let (mut variables, mut workgroup_bytes) = (Vec::new(), 0usize);
        for (handle, global) in module.global_variables.iter() {
            let is_used = !uses[handle].is_empty();
            variables.extend(Variable::of(wgsl, &module, handle, is_used)?);
            if is_used && global.space == AddressSpace::WorkGroup {
                let bytes =
                    module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16);
                workgroup_bytes = workgroup_bytes.saturating_add(bytes as usize);
            }
        }
        // Not every wgpu checks this.
        let room = device.limits().max_compute_workgroup_storage_size as usize;
        check_at_most("the workgroup memory in bytes", workgroup_bytes, room)?;
        let used = variables.iter().filter(|variable| variable.is_used);
        let names = Vec::from_iter(used.clone().map(|variable| variable.name.as_str()));
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(wrapped(
            wgsl, &module, entry, &names,
        )?));

        let buffer = |space| match space {
            Space::Uniform => (wgpu::BufferBindingType::Uniform, false),
            Space::Storage { writable } => {
                (wgpu::BufferBindingType::Storage { read_only: !writable }, false)
            }
        };
        let spaces = [Space::Uniform].into_iter().chain(used.map(|variable| variable.space));
        let (label, layout) = (Some(entry.name.as_str()), layout_of(device, spaces.map(buffer)));
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = pipeline_of(device, label, &shader, &layout, Default::default());
        let (name, group) = (entry.name.clone(), entry.workgroup_size);
        Ok(Self { name, group, variables, layout, pipeline })
    }

    /// The grid and the uniforms each start a slot.
    pub(super) fn parameter_bytes(&self) -> usize {
        let uniforms = self.variables.iter().filter(|variable| variable.space == Space::Uniform);
        let slots: u64 = uniforms.map(|uniform| uniform.size.div_ceil(SLOT_BYTES)).sum();
        ((1 + slots) * SLOT_BYTES) as usize
    }
}
