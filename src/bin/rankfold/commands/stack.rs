//! `rankfold stack`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rankfold::{Context, Shape, Stack};

use super::statistic::{STATISTIC, StatisticFlags, with_samples};
use crate::array::Array;
use crate::convert::Samples;
use crate::input::Input;
use crate::output::{Output, OutputFlag, write_together};

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Example:\n  rankfold stack frame-*.npy --sigma-clip 3 -o sky.npy --counts kept.npy"
)]
pub struct Arguments {
    /// One array that holds all the frames, or a file for each frame
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlag,
    /// The axis of the frames in a single array
    #[arg(long, value_name = "A", default_value_t = 0, allow_negative_numbers = true)]
    axis: isize,
    /// Also write how many samples each result stands for
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    /// A number to multiply each frame by
    #[arg(long, value_name = "FILE")]
    scale: Option<PathBuf>,
    /// A number to add to each frame, after any scale
    #[arg(long, value_name = "FILE")]
    offset: Option<PathBuf>,
    #[command(flatten)]
    statistic: StatisticFlags,
}

/// The samples, their shape along the frames, and the dimensions of one frame.
type Frames = (Samples, Shape, Vec<usize>);

pub fn run(arguments: Arguments) -> Result<()> {
    let output = arguments.output.open()?;
    let counts_output = arguments.counts.as_deref().map(Output::file).transpose()?;
    let (samples, shape, dimensions) = match &arguments.inputs[..] {
        [path] => read_array(path, arguments.axis)?,
        paths => {
            ensure!(
                arguments.axis == 0,
                "several files are the frames themselves, so --axis must be 0"
            );
            read_frames(paths)?
        }
    };
    let for_each_frame = |path: &Option<PathBuf>| {
        path.as_deref().map(|path| read_numbers(path, shape.axis_len())).transpose()
    };
    let (scale, offset) = (for_each_frame(&arguments.scale)?, for_each_frame(&arguments.offset)?);

    let too_large = "the result does not fit in memory";
    let mut results = bytemuck::try_zeroed_vec(shape.lines()).ok().context(too_large)?;
    let mut counts = counts_output.is_some().then(|| vec![0; shape.lines()]);
    let gpu = Context::new()?;
    with_samples!(samples, |samples| {
        let stack = Stack::new(&gpu, arguments.statistic.statistic());
        let stack = arguments.statistic.min_count.into_iter().fold(stack, Stack::min_count);
        let stack = scale.as_deref().into_iter().fold(stack, Stack::scale);
        let stack = offset.as_deref().into_iter().fold(stack, Stack::offset);
        stack.run_into(&samples, shape, &mut results, counts.as_deref_mut())?
    });
    let counts = counts.map(|counts| Array::new(dimensions.clone(), counts));
    write_together(
        [(output, Array::new(dimensions, results))].into_iter().chain(counts_output.zip(counts)),
    )
}

fn read_array(path: &Path, axis: isize) -> Result<Frames> {
    let input = Input::read(path)?;
    let (mut dimensions, axis) = (input.array.shape.clone(), input.array.axis(axis)?);
    let shape = Shape::along(&dimensions, axis)?;
    dimensions.remove(axis);
    Ok((input.into_samples()?, shape, dimensions))
}

fn read_frames(paths: &[PathBuf]) -> Result<Frames> {
    let first = Input::read(&paths[0])?;
    let (first_name, dimensions) = (first.name.clone(), first.array.shape.clone());
    let shape = Shape::frames(paths.len(), first.array.data.len());
    let mut samples = first.into_samples()?;
    for path in &paths[1..] {
        let frame = Input::read(path)?;
        let own = &frame.array.shape;
        ensure!(
            *own == dimensions,
            "{} has shape {own:?}, but {first_name} has {dimensions:?}",
            frame.name
        );
        samples = joined(samples, frame.into_samples()?);
    }
    Ok((samples, shape, dimensions))
}

/// Frames of different types meet in `f32`, which holds every sample.
fn joined(earlier: Samples, frame: Samples) -> Samples {
    fn extended<T>(mut earlier: Vec<T>, frame: Vec<T>) -> Vec<T> {
        earlier.extend(frame);
        earlier
    }
    fn widened<T: Into<f32>>(samples: Vec<T>) -> Vec<f32> {
        samples.into_iter().map(T::into).collect()
    }
    let floats = |all| with_samples!(all, |samples| widened(samples));
    match (earlier, frame) {
        (Samples::U8(earlier), Samples::U8(frame)) => Samples::U8(extended(earlier, frame)),
        (Samples::U16(earlier), Samples::U16(frame)) => Samples::U16(extended(earlier, frame)),
        (Samples::I16(earlier), Samples::I16(frame)) => Samples::I16(extended(earlier, frame)),
        (earlier, frame) => Samples::F32(extended(floats(earlier), floats(frame))),
    }
}

fn read_numbers(path: &Path, frames: usize) -> Result<Vec<f32>> {
    let input = Input::read(path)?;
    let len = input.array.data.len();
    ensure!(len == frames, "{} holds {len} numbers, but there are {frames} frames", input.name);
    input.into_values()
}
