//! `rankfold filter`

use std::path::PathBuf;

use anyhow::{Result, bail};
use rankfold::{Context, Edge, ImageFilter, Shape};

use super::statistic::{self, EDGE_HELP, STATISTIC, StatisticFlags, with_samples};
use crate::array::Array;
use crate::input::Input;
use crate::output::OutputFlag;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Example:\n  rankfold filter photo.npy --size 5 --median -o clean.npy"
)]
pub struct Arguments {
    /// The picture; a third axis is its channels
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// The window's height and width, each up to 101
    #[arg(long, value_name = "H[xW]", value_parser = |text: &str| statistic::pair::<usize>(text, &['x', 'X']))]
    size: [usize; 2],
    #[arg(long, value_name = "E", value_parser = statistic::edge, default_value = "symmetric", help = EDGE_HELP)]
    edge: Edge,
    #[command(flatten)]
    statistic: StatisticFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { size, edge, statistic, .. } = &arguments;
    let output = arguments.output.open()?;
    let input = Input::read(&arguments.input)?;
    let dimensions = input.array.shape.clone();
    if !matches!(dimensions.len(), 2 | 3) {
        bail!(
            "{} has shape {dimensions:?}, but a picture has two axes, or three with channels",
            input.name
        );
    }
    let (gpu, shape) = (Context::new()?, Shape::along(&dimensions, 1)?);
    let results = with_samples!(input.into_samples()?, |samples| {
        let filter = ImageFilter::new(&gpu, *size, statistic.statistic()).edge(*edge);
        statistic.min_count.into_iter().fold(filter, ImageFilter::min_count).run(&samples, shape)?
    });
    output.write(Array::new(dimensions, results))
}
