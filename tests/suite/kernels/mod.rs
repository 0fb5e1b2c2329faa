//! Kernels in the caller's own WGSL.

mod mistakes;
pub mod running;

/// WGSL with these declarations, each at its own binding and on its own line, and this body.
fn wgsl(declarations: &[&str], body: &str) -> String {
    let declare = |(at, it): (usize, &&str)| format!("@group(0) @binding({at}) var{it};\n");
    let declared = String::from_iter(declarations.iter().enumerate().map(declare));
    let head = "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u)";
    format!("{declared}{head} {{\n{body}\n}}\n")
}

const X: &str = "<storage, read_write> x: array<u32>";
