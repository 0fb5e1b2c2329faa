//! Times cases, checks their results, asks the peers and reports.

mod bench;
mod case;
mod clock;
pub mod data;
mod heater;
mod options;
mod peers;
mod report;
mod stopwatch;

pub use bench::{Bench, copy, expect_equal};
pub use case::{Case, Scale};
pub use options::Options;
pub use peers::Peer;

use peers::Peers;
use report::Row;

/// What can go wrong in a case: a library error, or a wrong result described in words.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs the cases that `options` selects. Returns whether all of them gave the right result.
pub fn run(options: &Options, mut cases: Vec<Case>) -> Outcome<bool> {
    cases.retain(|case| options.selects(&case.name));
    if cases.is_empty() {
        return Err("no case matches; --list names them".into());
    }
    if options.list {
        cases.iter().for_each(|case| println!("{}", case.name));
        return Ok(true);
    }
    if options.no_peers {
        cases.iter_mut().for_each(|case| case.peers.clear());
    }

    // Started first, so that they import and compile while our cases run.
    let mut peers = Peers::start(&options.peers, cases.iter().flat_map(|case| &case.peers));
    let mut bench = Bench::new(options)?;
    let adapter = bench.adapter();
    let mut rows: Vec<Row> = cases.iter().map(|case| Row::new(case, bench.run(case))).collect();
    drop(bench);

    for (case, row) in cases.iter().zip(&mut rows) {
        row.peers = case.peers.iter().map(|peer| peers.ask(peer)).collect();
    }
    report::print(&adapter, &rows);
    if let Some(path) = &options.json {
        let json = report::json(&adapter, options.shrink, &rows);
        std::fs::write(path, format!("{json:#}\n"))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(rows.iter().all(Row::is_right))
}
