//! Puts an entry point of ours around the caller's, which then sees its own grid, however that was folded.

use std::collections::BTreeSet;

use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::{Binding, BuiltIn, EntryPoint, Module, ResourceBinding, TypeInner};

use crate::error::{Error, Result};

const GRID: &str = "rankfold_grid";
const BODY: &str = "rankfold_body";

/// The WGSL that goes after the caller's. It calls an empty function, in place of theirs.
fn wrapper(module: &Module, entry: &EntryPoint, has_barrier: bool) -> String {
    // A kernel that knows nothing of workgroups cannot tell that the last is cut short.
    let (mut passed_on, mut knows_groups) = (BTreeSet::new(), has_barrier);
    let mut value_of = |binding: &Option<Binding>| {
        let Some(Binding::BuiltIn(built_in)) = *binding else { return String::new() };
        let name = built_in.try_to_wgsl().unwrap_or_default();
        knows_groups |= built_in != BuiltIn::GlobalInvocationId;
        match built_in {
            BuiltIn::GlobalInvocationId => "rankfold_id".into(),
            BuiltIn::LocalInvocationId => "rankfold_local".into(),
            BuiltIn::WorkGroupId => "rankfold_group".into(),
            BuiltIn::NumWorkGroups => "rankfold_sides".into(),
            _ => {
                passed_on.insert(format!("@builtin({name}) rankfold_{name}: u32, "));
                format!("rankfold_{name}")
            }
        }
    };
    let (mut parameters, mut values) = (String::new(), String::new());
    for (at, argument) in entry.function.arguments.iter().enumerate() {
        let ty = module.to_ctx().type_to_string(argument.ty);
        parameters += &format!("rankfold_{at}: {ty}, ");
        values += &match &module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => {
                let members = members.iter().map(|member| value_of(&member.binding));
                format!("{ty}({}), ", Vec::from_iter(members).join(", "))
            }
            _ => value_of(&argument.binding) + ", ",
        };
    }
    let ([x, y, z], passed_on) = (entry.workgroup_size, String::from_iter(passed_on));
    let guard =
        if knows_groups { "" } else { "if any(rankfold_id >= rankfold_grid.threads) { return; }" };
    format!(
        "
struct rankfold_Grid {{ launched: vec3<u32>, groups: u32, sides: vec3<u32>, threads: vec3<u32> }}
@group(0) @binding(0) var<uniform> {GRID}: rankfold_Grid;

fn {BODY}({parameters}) {{}}

@compute @workgroup_size({x}, {y}, {z})
fn rankfold_main(
    {passed_on}
    @builtin(workgroup_id) rankfold_folded: vec3<u32>,
    @builtin(local_invocation_id) rankfold_local: vec3<u32>,
) {{
    let rankfold_at = rankfold_folded.y * {GRID}.launched.x + rankfold_folded.x;
    if rankfold_at >= {GRID}.groups {{ return; }}
    let rankfold_sides = {GRID}.sides;
    var rankfold_group = vec3(rankfold_at, 0u, 0u);
    if rankfold_at >= rankfold_sides.x {{
        let row = rankfold_at / rankfold_sides.x;
        rankfold_group = vec3(rankfold_at % rankfold_sides.x, row % rankfold_sides.y, row / rankfold_sides.y);
    }}
    let rankfold_id = rankfold_group * vec3({x}u, {y}u, {z}u) + rankfold_local;
    {guard}
    {BODY}({values});
}}"
    )
}

/// The module of `wgsl` with one entry point. Its grid has the binding 0, and these variables the next.
pub(super) fn wrapped(
    wgsl: &str,
    own: &Module,
    entry: &EntryPoint,
    has_barrier: bool,
    bound: &[&str],
) -> Result<Module> {
    let mut module =
        naga::front::wgsl::parse_str(&format!("{wgsl}{}", wrapper(own, entry, has_barrier)))
            .map_err(|error| {
                let allowed =
                    "free of names that begin with `rankfold_` or hide `vec3`, `u32` or `any`";
                Error::invalid(
                    "the WGSL",
                    format!("at odds with ours ({})", error.message()),
                    allowed,
                )
            })?;
    let mut entries = std::mem::take(&mut module.entry_points);
    module
        .entry_points
        .extend(entries.pop().map(|ours| EntryPoint { name: "main".into(), ..ours }));
    let theirs = entries.into_iter().find(|parsed| parsed.name == entry.name);
    let body = module.functions.iter_mut().find(|(_, it)| it.name.as_deref() == Some(BODY));
    let (theirs, (_, body)) = theirs.zip(body).ok_or_else(|| Error::internal("no entry point"))?;
    *body = theirs.function;
    body.arguments.iter_mut().for_each(|argument| argument.binding = None);

    let mut unused = bound.len() + 1..;
    for (_, global) in module.global_variables.iter_mut().filter(|(_, it)| it.binding.is_some()) {
        let is_its_name = |name: &&str| global.name.as_deref() == Some(name);
        let place = [GRID].iter().chain(bound).position(is_its_name).or_else(|| unused.next());
        global.binding = place.map(|place| ResourceBinding { group: 0, binding: place as u32 });
    }
    Ok(module)
}
