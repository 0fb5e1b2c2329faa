//! `rankfold rolling`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::{Edge, Rolling, Shape};

use super::axis::AxisFlag;
use super::builder::Builder;
use super::statistic::{self, EDGE_HELP, STATISTIC, StatisticFlags, has_nan, with_samples};
use crate::array::Array;
use crate::device;
use crate::input::TextFlags;
use crate::output::OutputFlags;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold rolling prices.csv --column close --window 31 --center --trim 0.1 -o smooth.csv\n  \
        rankfold rolling video.tif --axis 0 --window 9 --median --min-count 1 -o steady.tif"
)]
pub struct Arguments {
    /// The samples
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The window's length, up to 65535
    #[arg(long, value_name = "W")]
    window: usize,
    #[command(flatten)]
    axis: AxisFlag,
    /// Centre the window on its result, rather than end it there
    #[arg(long)]
    center: bool,
    #[arg(long, value_name = "E", value_parser = statistic::edge, default_value = "missing", help = EDGE_HELP)]
    edge: Edge,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { window, center, edge, statistic, .. } = &arguments;
    let output = arguments.output.open()?;
    let input = arguments.text.read(&arguments.input)?;
    let (dimensions, origin) = (input.array.shape.clone(), input.origin.clone());
    let shape = Shape::along(&dimensions, arguments.axis.of(&input)?)?;
    let results = with_samples!(input.into_samples()?, |samples| {
        let results = device::compute(|gpu| {
            Rolling::new(gpu, *window, statistic.statistic())
                .edge(*edge)
                .with_if(*center, Rolling::centered)
                .with_some(statistic.min_count, Rolling::min_count)
                .on_progress(terminal::show_progress)
                .run(&samples, shape)
        })?;
        statistic
            .explain_nan(&results, || statistic::reaches_past(*edge, *window) || has_nan(&samples));
        results
    });
    output.write(Array::new(dimensions, results), &origin)
}
