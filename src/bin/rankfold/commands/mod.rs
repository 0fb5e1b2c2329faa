//! The commands, one module each.

mod devices;
mod index_sum;
mod reduction;
mod segments;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the GPU adapters, and mark the one in use
    Devices,
    /// Add each value to the bin that its index names, exactly
    IndexSum(index_sum::Arguments),
    /// Reduce each segment of the values to one result
    Segments(segments::Arguments),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Devices => devices::run(),
            Self::IndexSum(arguments) => index_sum::run(arguments),
            Self::Segments(arguments) => segments::run(arguments),
        }
    }
}
