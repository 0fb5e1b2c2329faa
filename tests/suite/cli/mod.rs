//! The command line, run as a user runs it.

mod devices;
mod files;
mod fits;
mod folder;
mod frames;
mod numbers;
mod order;
mod pictures;
mod reports;
mod stored;
mod sums;
mod tables;
mod trim;
