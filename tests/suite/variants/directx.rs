//! Microsoft's compilers, through the program that `.ci/stages/directx` builds.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use naga::back::hlsl::{self, BindTarget, ShaderModel};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rankfold::unstable::{Variant, callers_module};
use rayon::prelude::*;

use super::{chosen, parsed, workgroup_bytes};

const WORKGROUP_BYTES: u32 = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Compiler {
    /// What wgpu uses unless a program brings DXC along. It has no subgroups.
    Fxc,
    /// Without its optimizer, as wgpu runs it in a debug build.
    FxcDebug,
    Dxc,
}

fn module_of(wgsl: &str) -> naga::Module {
    parsed(wgsl, Capabilities::SUBGROUP).unwrap().0
}

/// As wgpu writes it for our pipelines. Only a caller's kernel `is_checked`.
fn hlsl_for(compiler: Compiler, module: &naga::Module, is_checked: bool) -> String {
    let params = BindTarget { restrict_indexing: true, ..Default::default() };
    let options = hlsl::Options {
        shader_model: if compiler == Compiler::Dxc { ShaderModel::V6_0 } else { ShaderModel::V5_1 },
        binding_map: [(naga::ResourceBinding { group: 0, binding: 0 }, params)].into(),
        special_constants_binding: Some(BindTarget { register: 13, ..Default::default() }),
        zero_initialize_workgroup_memory: is_checked,
        restrict_indexing: is_checked,
        force_loop_bounding: is_checked,
        ..Default::default()
    };
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(module).unwrap();
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, &info, None).unwrap();
    text
}

/// Seconds of CPU, or the compiler's errors and the file that they speak of.
fn compile(
    compiler: Compiler,
    name: &str,
    module: &naga::Module,
    is_checked: bool,
) -> Result<f64, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("hlsl/{compiler:?}"));
    fs::create_dir_all(&folder).unwrap();
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let path = folder.join(stem + ".hlsl");
    fs::write(&path, hlsl_for(compiler, module, is_checked)).unwrap();

    let output = Command::new("wine")
        .arg(std::env::var("RANKFOLD_TEST_HLSL_COMPILER").expect("the stage names the program"))
        .arg(format!("{compiler:?}"))
        .stdin(File::open(&path).unwrap())
        .output()
        .unwrap();
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).parse().unwrap());
    }
    let message = String::from_utf8_lossy(&output.stderr);
    let errors = message.lines().filter(|line| !line.contains(": warning X"));
    Err(format!("{}: {}\n{}", path.display(), output.status, Vec::from_iter(errors).join("\n")))
}

/// Prints every refusal and the slowest compiles, and counts the refusals.
fn refusals(compiler: Compiler, variants: &[Variant]) -> usize {
    let outcomes = variants.iter().par_bridge().map(|variant| {
        let name = format!("{variant:?}");
        compile(compiler, &name, &module_of(&variant.wgsl().unwrap()), false)
            .inspect_err(|message| println!("Refused {message}"))
            .map(|seconds| (seconds, name))
    });
    let mut times: Vec<_> = outcomes.flatten().collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let total = times.iter().fold(0.0, |total, (seconds, _)| total + seconds);
    let (compiled, given) = (times.len(), variants.len());
    println!("{compiler:?} compiled {compiled} of {given} variants, in {total:.0} s of CPU.");
    for (seconds, name) in times.iter().take(5) {
        println!("{seconds:8.1} s  {name}");
    }
    given - compiled
}

#[test]
#[ignore = "it needs Wine: the stage `directx` runs it"]
fn every_variant_that_fits_compiles() {
    let mut fitting = chosen();
    fitting.retain(|&variant| workgroup_bytes(variant) <= WORKGROUP_BYTES);
    assert!(!fitting.is_empty(), "no such variant fits DirectX's workgroup memory");
    let mut portable = fitting.clone();
    portable.retain(|variant| !variant.uses_subgroups());

    let refused = refusals(Compiler::Fxc, &portable)
        + refusals(Compiler::FxcDebug, &portable)
        + refusals(Compiler::Dxc, &fitting);
    assert!(refused == 0, "{refused} compiles failed");
}

#[test]
#[ignore = "it needs Wine: the stage `directx` runs it"]
fn callers_kernels_compile_inside_our_entry_point() {
    let examples = [
        include_str!("../../../examples/splats.wgsl"),
        include_str!("../../../examples/particles.wgsl"),
    ];
    for wgsl in
        [crate::tour::blocks::REVERSE, crate::kernels::running::VISITS].into_iter().chain(examples)
    {
        for entry in module_of(wgsl).entry_points {
            let module = callers_module(wgsl, &entry.name).unwrap();
            for compiler in [Compiler::Fxc, Compiler::FxcDebug, Compiler::Dxc] {
                compile(compiler, &entry.name, &module, true).unwrap_or_else(|why| panic!("{why}"));
            }
        }
    }
}

fn assert_refused(compiler: Compiler, wgsl: &str, reason: &str) {
    let message = compile(compiler, "faulty", &module_of(wgsl), false).unwrap_err();
    assert!(message.contains(reason), "{message}");
}

#[test]
#[ignore = "it needs Wine: the stage `directx` runs it"]
fn fxc_refuses_a_barrier_in_varying_flow() {
    let wgsl = "@group(0) @binding(1) var<storage, read_write> words: array<u32>;
        var<workgroup> tile: array<u32, 64>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
            tile[i] = words[i];
            if i > 3 { workgroupBarrier(); }
            words[i] = tile[63 - i];
        }";
    assert_refused(Compiler::Fxc, wgsl, "error X3663");
    assert_refused(Compiler::FxcDebug, wgsl, "error X3663");
}

#[test]
#[ignore = "it needs Wine: the stage `directx` runs it"]
fn dxc_refuses_one_word_too_many_of_workgroup_memory() {
    let wgsl = format!(
        "var<workgroup> words: array<atomic<u32>, {WORKGROUP_BYTES} / 4 + 1>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {{
            atomicAdd(&words[i], 1);
        }}"
    );
    assert_refused(Compiler::Dxc, &wgsl, "Thread Group Shared Memory");
}
