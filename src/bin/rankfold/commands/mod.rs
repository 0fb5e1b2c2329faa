//! The commands, one module each.

mod argsort;
mod average;
mod axis;
mod builder;
mod clip;
mod devices;
mod earlier;
mod edge;
mod filter;
mod group;
mod groups;
mod index_sum;
mod keys;
mod rank;
mod reduction;
mod rolling;
mod segments;
mod sort;
mod stack;
mod statistic;
mod top_k;
mod window;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the GPU adapters, and mark the one in use
    Devices,
    /// Sort along an axis; ties keep their order
    Sort(sort::Arguments),
    /// Give the positions that would sort along an axis
    Argsort(argsort::Arguments),
    /// Give each number its rank along an axis, from 1
    Rank(rank::Arguments),
    /// Take the k largest or smallest along an axis
    TopK(top_k::Arguments),
    /// Add each value to the bin that its index names, exactly
    IndexSum(index_sum::Arguments),
    /// Reduce each segment of the values to one result
    Segments(segments::Arguments),
    /// Reduce a table's column to one result for each key
    Group(group::Arguments),
    /// Combine a stack of frames into one, by a robust statistic
    Stack(stack::Arguments),
    /// Take a robust statistic of a window that slides along an axis
    Rolling(rolling::Arguments),
    /// Take a robust statistic of the window around each pixel or voxel
    Filter(filter::Arguments),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Devices => devices::run(),
            Self::Sort(arguments) => sort::run(arguments),
            Self::Argsort(arguments) => argsort::run(arguments),
            Self::Rank(arguments) => rank::run(arguments),
            Self::TopK(arguments) => top_k::run(arguments),
            Self::IndexSum(arguments) => index_sum::run(arguments),
            Self::Segments(arguments) => segments::run(arguments),
            Self::Group(arguments) => group::run(arguments),
            Self::Stack(arguments) => stack::run(arguments),
            Self::Rolling(arguments) => rolling::run(arguments),
            Self::Filter(arguments) => filter::run(arguments),
        }
    }
}
