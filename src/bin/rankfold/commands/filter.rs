//! `rankfold filter`

use std::path::PathBuf;

use anyhow::Result;
use rankfold::{FilterOf, Rounded};

use super::average::{Call, Operation, Sample, run_call, write_average};
use super::builder::Builder;
use super::edge::{self, EDGE_HELP, EdgeFlag};
use super::statistic::{STATISTIC, StatisticFlags};
use super::window::{Window, WindowFlags, notice_mosaic};
use crate::array::Exact;
use crate::input::ReadFlags;
use crate::missing::MissingFlag;
use crate::output::OutputFlags;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold filter photo.png --size 5 --median -o clean.png\n  \
        rankfold filter cells.tif --size 3x7x7 --footprint disk --quantile 0.1 -o background.tif\n  \
        rankfold filter video.npy --size 5 --axes 1,2 --mad -o noise.npy\n  \
        rankfold filter depth.tif --size 7x9 --trim 0.25 --missing 0 --min-count 1 -o filled.tif"
)]
pub struct Arguments {
    /// A picture, or pages or planes of them; in a .npy file, a third axis is channels, or see --axes
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    window: WindowFlags,
    #[arg(long, value_name = "E", value_parser = edge::parse, default_value = "symmetric", help = EDGE_HELP)]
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

struct Windows<'a> {
    window: Window,
    edge: EdgeFlag,
    dimensions: &'a [usize],
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let output = arguments.output.open()?;
    let input =
        arguments.missing.read(&arguments.input, arguments.reading.choices(&arguments.input)?)?;
    arguments.edge =
        arguments.edge.where_missing_is([arguments.missing.value, input.origin.no_data]);
    let (window, edge) = (arguments.window.over(&input, &arguments.reading)?, arguments.edge);
    if window.footprint.is_none() {
        notice_mosaic(&input, |axis| window.sides[axis]);
    }
    let reaches_past = window.sides.iter().any(|&side| edge.reaches_past(side));
    let dimensions = &input.array.shape;
    let windows = Windows { window, edge, dimensions };
    write_average(
        &windows,
        &arguments.statistic,
        &input,
        reaches_past,
        (output, dimensions.clone()),
    )
}

impl Operation for Windows<'_> {
    fn run<T: Sample, O: Rounded<T>>(&self, call: Call<T, O>) -> Result<()> {
        let Window { sides, is_round, footprint } = &self.window;
        call.device.compute(|gpu| {
            let filter = FilterOf::new(gpu, sides, call.statistic)
                .with_if(*is_round, FilterOf::disk)
                .with_some(footprint.as_deref(), FilterOf::footprint)
                .edge(self.edge.edge)
                .with_some(call.constant, FilterOf::constant)
                .on_progress(terminal::show_progress);
            run_call!(filter, call, self.dimensions)
        })
    }

    fn constant(&self) -> Option<Exact> {
        self.edge.constant
    }
}
