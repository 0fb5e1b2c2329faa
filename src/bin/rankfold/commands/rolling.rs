//! `rankfold rolling`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::{RollingOf, Rounded, Shape};

use super::average::{Call, Operation, Sample, run_call, write_average};
use super::axis::AxisFlag;
use super::builder::Builder;
use super::edge::{self, EDGE_HELP, EdgeFlag};
use super::statistic::{STATISTIC, StatisticFlags};
use super::window::notice_mosaic;
use crate::array::Exact;
use crate::input::ReadFlags;
use crate::missing::MissingFlag;
use crate::output::OutputFlags;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold rolling prices.csv --column close --window 31 --center --trim 0.1 -o smooth.csv\n  \
        rankfold rolling latency.npy --window 1000 --quantile 0.99 --missing -1 -o slowest.npy\n  \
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
    #[arg(long, value_name = "E", value_parser = edge::parse, default_value = "missing", help = EDGE_HELP)]
    edge: EdgeFlag,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    missing: MissingFlag,
}

struct Windows<'a>(&'a Arguments, Shape);

pub fn run(mut arguments: Arguments) -> Result<()> {
    let output = arguments.output.open()?;
    let input =
        arguments.missing.read(&arguments.input, arguments.reading.choices(&arguments.input)?)?;
    arguments.edge =
        arguments.edge.where_missing_is([arguments.missing.value, input.origin.no_data]);
    let dimensions = input.array.shape.clone();
    let axis = arguments.axis.of(&input)?;
    notice_mosaic(&input, |other| if other == axis { arguments.window } else { 1 });
    let windows = Windows(&arguments, Shape::along(&dimensions, axis)?);
    let reaches_past = arguments.edge.reaches_past(arguments.window);
    write_average(&windows, &arguments.statistic, &input, reaches_past, (output, dimensions))
}

impl Operation for Windows<'_> {
    fn run<T: Sample, O: Rounded<T>>(&self, call: Call<T, O>) -> Result<()> {
        let &Self(arguments, shape) = self;
        call.device.compute(|gpu| {
            let rolling = RollingOf::new(gpu, arguments.window, call.statistic)
                .edge(arguments.edge.edge)
                .with_some(call.constant, RollingOf::constant)
                .with_if(arguments.center, RollingOf::centered)
                .on_progress(terminal::show_progress);
            run_call!(rolling, call, shape)
        })
    }

    fn constant(&self) -> Option<Exact> {
        self.0.edge.constant
    }
}
