//! The closed list of kernel variants.

#[cfg(target_os = "linux")]
mod amd;
mod directx;

use std::error::Error;

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rankfold::unstable::Variant;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The variants whose names contain `RANKFOLD_TEST_VARIANTS`, or all of them.
fn chosen() -> Vec<Variant> {
    let filter = std::env::var("RANKFOLD_TEST_VARIANTS").unwrap_or_default();
    let mut variants = Variant::all();
    variants.retain(|variant| format!("{variant:?}").contains(&filter));
    assert!(!variants.is_empty(), "no variant matches {filter:?}");
    variants
}

fn parsed(wgsl: &str, capabilities: Capabilities) -> Outcome<(naga::Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    Ok((module, info))
}

/// With only the features that the variant declares.
fn validated(variant: Variant) -> Outcome<(naga::Module, ModuleInfo)> {
    let capabilities =
        if variant.uses_subgroups() { Capabilities::SUBGROUP } else { Capabilities::empty() };
    parsed(&variant.wgsl()?, capabilities)
}

pub fn workgroup_bytes(variant: Variant) -> u32 {
    let (module, _) = validated(variant).unwrap();
    let shared = module
        .global_variables
        .iter()
        .filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
    shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx())).sum()
}

/// To the oldest version of each language that wgpu may ask for, with or without subgroups.
fn translate(variant: Variant) -> Outcome {
    let (module, info) = validated(variant)?;
    let (spirv_version, msl_version, shader_model) = match variant.uses_subgroups() {
        true => ((1, 3), (2, 2), hlsl::ShaderModel::V6_0),
        false => ((1, 0), (2, 0), hlsl::ShaderModel::V5_1),
    };

    let options = spv::Options { lang_version: spirv_version, ..Default::default() };
    spv::write_vec(&module, &info, &options, None)?;

    let options = msl::Options { lang_version: msl_version, ..Default::default() };
    let (_, mut metal) = msl::write_string(&module, &info, &options, &Default::default())?;
    metal.entry_point_names.pop().ok_or("no entry point in MSL")??;

    let options = hlsl::Options { shader_model, ..Default::default() };
    let mut direct = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)?;
    direct.entry_point_names.pop().ok_or("no entry point in HLSL")??;
    Ok(())
}

#[test]
fn every_variant_validates_and_translates_to_spirv_msl_and_hlsl() {
    let variants = Variant::all();
    assert!(!variants.is_empty());
    for variant in variants {
        translate(variant).unwrap_or_else(|error| panic!("{variant:?}: {error}"));
    }
}
