//! `rankfold filter`

use std::path::PathBuf;

use anyhow::{Result, bail};
use rankfold::{Edge, ImageFilter, Shape};

use super::builder::Builder;
use super::statistic::{self, EDGE_HELP, STATISTIC, StatisticFlags, has_nan, with_samples};
use crate::array::{Array, zeros};
use crate::device;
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
    /// The window's height and width, each up to 101
    #[arg(long, value_name = "H[xW]", value_parser = |text: &str| statistic::pair::<usize>(text, &['x', 'X']))]
    size: [usize; 2],
    #[arg(long, value_name = "E", value_parser = statistic::edge, default_value = "symmetric", help = EDGE_HELP)]
    edge: Edge,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { size, edge, statistic, .. } = &arguments;
    let output = arguments.output.open()?;
    let input = arguments.text.read(&arguments.input)?;
    let (dimensions, origin) = (input.array.shape.clone(), input.origin.clone());
    let (height, width, channels) = match (&dimensions[..], origin.pixels) {
        (&[.., height, width, channels], Pixels::Channels)
        | (&[height, width, channels], Pixels::Unstated) => (height, width, channels),
        (&[.., height, width], Pixels::Grey) | (&[height, width], _) => (height, width, 1),
        _ => bail!(
            "{} has shape {dimensions:?}, but a picture has two axes, or three with channels",
            input.name
        ),
    };
    let shape = Shape::new(height, width, channels);
    let (total, page_len) = (input.array.data.len(), shape.elements());
    // An empty picture is still run, so that its flags are checked.
    let (mut results, pages) = (zeros(total)?, total.checked_div(page_len).unwrap_or(1));
    with_samples!(input.into_samples()?, |samples| {
        device::compute(|gpu| {
            let filter = ImageFilter::new(gpu, *size, statistic.statistic())
                .edge(*edge)
                .with_some(statistic.min_count, ImageFilter::min_count);
            for start in (0..pages).map(|page| page * page_len) {
                let (samples, results) =
                    (&samples[start..][..page_len], &mut results[start..][..page_len]);
                let progress = move |done, _| terminal::show_progress(start + done, total);
                filter.clone().on_progress(progress).run_into(samples, shape, results, None)?;
            }
            Ok(())
        })?;
        statistic.explain_nan(&results, || {
            statistic::reaches_past(*edge, size[0] * size[1]) || has_nan(&samples)
        });
    });
    output.write(Array::new(dimensions, results), &origin)
}
