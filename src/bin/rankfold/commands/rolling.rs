//! `rankfold rolling`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::{Context, Edge, Rolling, Shape};

use super::statistic::{self, EDGE_HELP, STATISTIC, StatisticFlags, with_samples};
use crate::array::Array;
use crate::input::Input;
use crate::output::OutputFlag;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Example:\n  rankfold rolling prices.npy --window 31 --center --trim 0.1 -o smooth.npy"
)]
pub struct Arguments {
    /// The samples
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// The window's length, up to 65535
    #[arg(long, value_name = "W")]
    window: usize,
    /// The axis to slide along
    #[arg(long, value_name = "A", default_value_t = -1, allow_negative_numbers = true)]
    axis: isize,
    /// Centre the window on its result, rather than end it there
    #[arg(long)]
    center: bool,
    #[arg(long, value_name = "E", value_parser = statistic::edge, default_value = "missing", help = EDGE_HELP)]
    edge: Edge,
    #[command(flatten)]
    statistic: StatisticFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { window, center, edge, statistic, .. } = &arguments;
    let output = arguments.output.open()?;
    let input = Input::read(&arguments.input)?;
    let dimensions = input.array.shape.clone();
    let shape = Shape::along(&dimensions, input.array.axis(arguments.axis)?)?;
    let gpu = Context::new()?;
    let results = with_samples!(input.into_samples()?, |samples| {
        let trailing = Rolling::new(&gpu, *window, statistic.statistic()).edge(*edge);
        let rolling = if *center { trailing.centered() } else { trailing };
        statistic.min_count.into_iter().fold(rolling, Rolling::min_count).run(&samples, shape)?
    });
    output.write(Array::new(dimensions, results))
}
