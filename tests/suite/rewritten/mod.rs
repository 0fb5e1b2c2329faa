//! Kernels that are changed before they are compiled, to see what this machine's drivers cannot show.
//!
//! Each variant is compiled anew, which takes minutes, so `.ci/stages/rewritten` runs most of these.

mod indices;
mod paths;
mod strays;
mod subgroups;

use rankfold::Context;
use rankfold::unstable::{Options, Rewriting};

fn open(wgsl: fn(&str, String) -> String, subgroup_sizes: Option<(u32, u32)>) -> Context {
    crate::support::open(Options {
        rewriting: Some(Rewriting { wgsl, subgroup_sizes }),
        ..Options::default()
    })
}
