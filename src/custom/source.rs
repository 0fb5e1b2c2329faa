//! Reads the caller's WGSL, and gives the place of any mistake in it.

use std::error::Error as _;

use naga::valid::{ModuleInfo, UniformityRequirements, ValidationError, ValidationFlags};
use naga::{AddressSpace, Module, ShaderStage, Span};

use super::entry::wrapped;
use super::variable::{Space, Variable};
use crate::error::{Error, Result, check_at_most};

/// What a call must know of an entry point.
pub(crate) struct Entry {
    pub(super) name: String,
    pub(super) group: [u32; 3],
    /// Those that it uses take the bindings from 1 on.
    pub(super) variables: Vec<Variable>,
}

pub(super) fn refusal(wgsl: &str, span: Option<Span>, message: impl Into<String>) -> Error {
    let place = span.unwrap_or_default().location(wgsl);
    Error::BadWgsl { line: place.line_number, column: place.line_position, message: message.into() }
}

fn validated(features: wgpu::Features, wgsl: &str) -> Result<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| {
        let span = error.labels().next().map(|(span, _)| span);
        refusal(wgsl, span, error.emit_to_string(wgsl).trim_start_matches("error: ").trim_end())
    })?;
    let (downlevel, flags) = (wgpu::DownlevelFlags::all(), ValidationFlags::all());
    let mut validator = wgpu_naga_bridge::create_validator(features, downlevel, flags);
    let info = validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        let message = causes.fold(error.to_string(), |all, cause| format!("{all}: {cause}"));
        // The spans narrow from the function to the expression.
        let span = error.spans().last().map(|&(span, _)| span).or_else(|| {
            let ValidationError::EntryPoint { name, .. } = error.as_inner() else { return None };
            wgsl.find(&format!("fn {name}")).map(|start| Span::from(start..start))
        });
        refusal(wgsl, span, message)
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
        None if names.is_empty() => Err(Error::TooSmall {
            what: "the number of `@compute` functions".into(),
            actual: 0,
            limit: 1,
        }),
        None => Err(Error::invalid(
            "the list of `@compute` functions",
            format!("{names:?}"),
            "one long, unless `Kernel::with_entry` chooses",
        )),
    };
    found.map(|at| computing[at].0)
}

/// The entry point with this name, or else the only one, and the module that runs it.
pub(crate) fn read(
    wgsl: &str,
    wanted: Option<&str>,
    features: wgpu::Features,
    limits: &wgpu::Limits,
) -> Result<(Entry, Module)> {
    let (module, info) = validated(features, wgsl)?;
    let at = entry_in(&module, wanted)?;
    let (entry, uses) = (&module.entry_points[at], info.get_entry_point(at));
    if let Some(size) = entry.workgroup_size_overrides.into_iter().flatten().flatten().next() {
        let span = module.global_expressions.get_span(size);
        return Err(refusal(wgsl, Some(span), "a workgroup size must be `const`, not `override`"));
    }
    if let Some((handle, _)) = module.overrides.iter().find(|(_, it)| it.init.is_none()) {
        let span = module.overrides.get_span(handle);
        return Err(refusal(wgsl, Some(span), "an `override` needs a default, as none can be set"));
    }

    let (mut variables, mut workgroup_bytes) = (Vec::new(), 0usize);
    for (handle, global) in module.global_variables.iter() {
        let is_used = !uses[handle].is_empty();
        variables.extend(Variable::of(wgsl, &module, handle, is_used)?);
        if is_used && global.space == AddressSpace::WorkGroup {
            let bytes = module.types[global.ty].inner.size(module.to_ctx()) as usize;
            workgroup_bytes = workgroup_bytes.saturating_add(bytes.next_multiple_of(16));
        }
    }
    // Not every wgpu checks this.
    let room = limits.max_compute_workgroup_storage_size as usize;
    check_at_most("the workgroup memory in bytes", workgroup_bytes, room)?;
    let used = variables.iter().filter(|variable| variable.is_used);
    for Variable { name, size, .. } in used.clone().filter(|it| it.space == Space::Uniform) {
        let what = format_args!("the size in bytes of the uniform `{name}`");
        check_at_most(what, *size as usize, limits.max_uniform_buffer_binding_size as usize)?;
    }

    let names = Vec::from_iter(used.map(|variable| variable.name.as_str()));
    let has_barrier =
        uses.uniformity.requirements.contains(UniformityRequirements::WORK_GROUP_BARRIER);
    let whole = wrapped(wgsl, &module, entry, has_barrier, &names)?;
    Ok((Entry { name: entry.name.clone(), group: entry.workgroup_size, variables }, whole))
}
