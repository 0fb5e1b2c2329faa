//! The command line, run as a user runs it.

mod devices;
mod files;
mod folder;
mod order;
mod sums;
mod trim;
