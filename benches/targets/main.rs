//! Times rankfold beside its release and its peers: `cargo bench --bench targets -- --help`.

#[cfg(not(released_library))]
mod blocks;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/exact.rs"]
mod exact;
mod harness;
mod order;
mod sums;
mod transfers;
mod trim;

use std::process::ExitCode;

use clap::Parser;
use harness::{Case, Options, Scale};

const FAMILIES: &[fn(Scale) -> Vec<Case>] = &[
    // In the order of the table.
    order::cases,
    sums::cases,
    trim::cases,
    #[cfg(not(released_library))]
    blocks::cases,
    transfers::cases,
];

fn main() -> ExitCode {
    let options = Options::parse();
    let cases = FAMILIES.iter().flat_map(|cases| cases(Scale(options.shrink))).collect();
    match harness::run(&options, cases) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
