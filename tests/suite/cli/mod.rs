//! The command line, run as a user runs it.

mod devices;
mod files;
mod fits;
mod folder;
mod frames;
mod order;
mod pictures;
mod reports;
mod sums;
mod tables;
mod trim;
