//! The commands, one module each.

mod devices;
mod filter;
mod index_sum;
mod reduction;
mod rolling;
mod segments;
mod stack;
mod statistic;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the GPU adapters, and mark the one in use
    Devices,
    /// Add each value to the bin that its index names, exactly
    IndexSum(index_sum::Arguments),
    /// Reduce each segment of the values to one result
    Segments(segments::Arguments),
    /// Combine a stack of frames into one, by a robust average
    Stack(stack::Arguments),
    /// Take a robust average of a window that slides along an axis
    Rolling(rolling::Arguments),
    /// Take a robust average of the window around each pixel
    Filter(filter::Arguments),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Devices => devices::run(),
            Self::IndexSum(arguments) => index_sum::run(arguments),
            Self::Segments(arguments) => segments::run(arguments),
            Self::Stack(arguments) => stack::run(arguments),
            Self::Rolling(arguments) => rolling::run(arguments),
            Self::Filter(arguments) => filter::run(arguments),
        }
    }
}
