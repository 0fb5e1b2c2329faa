//! Times cases, checks their results, asks the peers and reports.

mod bench;
mod case;
mod clock;
mod contest;
pub mod data;
mod heater;
mod json;
mod options;
mod peers;
mod program;
mod release;
mod report;
mod row;
mod stopwatch;

pub use bench::{Bench, copy, expect_equal};
pub use case::{Case, Scale};
pub use options::Options;
pub use peers::Peer;

use contest::Contest;
use peers::Peers;
use report::Report;

/// What can go wrong in a case: a library error, or a wrong result described in words.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs the cases that `options` selects. Returns whether all of them gave the right result.
pub fn run(options: &Options, mut cases: Vec<Case>) -> Outcome<bool> {
    if options.serve {
        return release::serve(&cases).map(|()| true);
    }
    cases.retain(|case| options.selects(&case.name));
    if cases.is_empty() {
        return Err("no case matches; --list names them".into());
    }
    if options.list {
        cases.iter().for_each(|case| println!("{}", case.name));
        return Ok(true);
    }
    if options.no_peers || options.only_release {
        cases.iter_mut().for_each(|case| case.peers.clear());
    }

    // Started first, so that they import and compile while our cases run.
    let mut peers = Peers::start(&options.peers, cases.iter().flat_map(|case| &case.peers));
    let mut contest = Contest::new(options)?;
    let mut report = Report::start(options, contest.adapter(), &cases)?;
    for case in &cases {
        report.add_case(case, contest.run(case))?;
    }
    drop(contest);

    for (row, case) in cases.iter().enumerate() {
        for peer in &case.peers {
            report.add_peer(row, peers.ask(peer))?;
        }
    }
    report.finish()
}
