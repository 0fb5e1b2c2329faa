//! `rankfold filter`

use std::path::PathBuf;

use anyhow::{Result, bail};
use rankfold::{ImageFilterOf, Rounded, Shape};

use super::average::{Call, Operation, Sample, write_average};
use super::builder::Builder;
use super::statistic::{self, EDGE_HELP, EdgeFlag, STATISTIC, StatisticFlags};
use crate::array::Exact;
use crate::formats::Pixels;
use crate::input::TextFlags;
use crate::output::OutputFlags;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold filter photo.png --size 5 --median -o clean.png\n  \
        rankfold filter depth.tif --size 7x9 --trim 0.25 --min-count 1 -o filled.tif"
)]
pub struct Arguments {
    /// A picture, or pages or planes of them; in a .npy file, a third axis is channels
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The window's height and width, each up to 255
    #[arg(long, value_name = "H[xW]", value_parser = |text: &str| statistic::pair::<usize>(text, &['x', 'X']))]
    size: [usize; 2],
    #[arg(long, value_name = "E", value_parser = statistic::edge, default_value = "symmetric", help = EDGE_HELP)]
    edge: EdgeFlag,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

/// With the shape of one page.
struct Pages<'a>(&'a Arguments, Shape);

pub fn run(arguments: Arguments) -> Result<()> {
    let output = arguments.output.open()?;
    let input = arguments.text.read(&arguments.input)?;
    let dimensions = input.array.shape.clone();
    let (height, width, channels) = match (&dimensions[..], input.origin.pixels) {
        (&[.., height, width, channels], Pixels::Channels)
        | (&[height, width, channels], Pixels::Unstated) => (height, width, channels),
        (&[.., height, width], Pixels::Grey) | (&[height, width], _) => (height, width, 1),
        _ => bail!(
            "{} has shape {dimensions:?}, but a picture has two axes, or three with channels",
            input.name
        ),
    };
    let pages = Pages(&arguments, Shape::new(height, width, channels));
    let reaches_past = arguments.edge.reaches_past(arguments.size[0].max(arguments.size[1]));
    write_average(&pages, &arguments.statistic, &input, reaches_past, (output, dimensions))
}

impl Operation for Pages<'_> {
    fn run<T: Sample, O: Rounded<T>>(&self, mut call: Call<T, O>) -> Result<()> {
        let &Self(arguments, shape) = self;
        let (total, page_len) = (call.samples.len(), shape.elements());
        call.device.compute(|gpu| {
            let filter = ImageFilterOf::new(gpu, arguments.size, call.statistic)
                .edge(arguments.edge.edge)
                .with_some(call.constant, ImageFilterOf::constant)
                .with_some(call.min_count, ImageFilterOf::min_count);
            // An empty picture is still run, so that its flags are checked.
            for start in (0..total.checked_div(page_len).unwrap_or(1)).map(|page| page * page_len) {
                let page = || start..start + page_len;
                let counts = call.counts.as_mut().map(|counts| &mut counts[page()]);
                let progress = move |done, _| terminal::show_progress(start + done, total);
                let filter = filter.clone().on_progress(progress);
                filter.run_into(&call.samples[page()], shape, &mut call.results[page()], counts)?;
            }
            Ok(())
        })
    }

    fn constant(&self) -> Option<Exact> {
        self.0.edge.constant
    }
}
