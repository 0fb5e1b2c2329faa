//! The command line, run as a user runs it.

mod devices;
mod files;
mod fits;
mod folder;
mod frames;
mod groups;
mod missing;
mod numbers;
mod order;
mod pictures;
#[cfg(unix)]
mod replacing;
mod reports;
mod statistics;
mod stored;
mod sums;
mod tables;
mod tiffs;
mod trim;
mod windows;
