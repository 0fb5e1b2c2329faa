//! Chooses the code for wgpu 30, and has it look for `wgsl/` beside its sources.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it, in UTF-8");
    println!("cargo::rustc-cfg=wgpu30");
    println!("cargo::rustc-env=CARGO_MANIFEST_DIR={folder}/../");
    println!("cargo::rerun-if-changed=build.rs");
}
