//! `rankfold stack`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bytemuck::Pod;
use rankfold::{Context, Sample, Shape, Stack};

use super::builder::Builder;
use super::statistic::{STATISTIC, StatisticFlags, has_nan, with_samples};
use crate::array::{Array, Dtype, Scalar, axis_of, zeros};
use crate::device::{self, Device};
use crate::formats::{Body, Origin, Pixels};
use crate::frames::Frames;
use crate::input::{Input, Opened, TextFlags};
use crate::output::{Output, OutputFlags, write_together};
use crate::terminal;
use crate::timing::Stage;

/// A file of smaller frames is read whole, rather than in a great many short runs.
const SMALLEST_BANDED_FRAME: usize = 4096;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold stack frames/*.fits --sigma-clip 3 -o sky.fits --counts kept.fits\n  \
        rankfold stack video.tif --median -o background.png\n  \
        rankfold stack times.csv --column seconds --trim 0.1"
)]
pub struct Arguments {
    /// One array that holds all the frames, or a file for each frame
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The axis of the frames in a single array
    #[arg(long, value_name = "A", default_value_t = 0, allow_negative_numbers = true)]
    axis: isize,
    /// Also write how many samples each result stands for
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    /// A file with a number for each frame, by which it is multiplied
    #[arg(long, value_name = "FILE")]
    scale: Option<PathBuf>,
    /// A file with a number for each frame, which is added after any scale
    #[arg(long, value_name = "FILE")]
    offset: Option<PathBuf>,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

enum Source {
    Banded(Frames),
    /// With the axis of its frames.
    Whole(Input, usize),
}

/// What to compute, and the results so far.
struct Stacking<'a> {
    statistic: &'a StatisticFlags,
    scale: Option<Vec<f32>>,
    offset: Option<Vec<f32>>,
    results: Vec<f32>,
    counts: Option<Vec<u32>>,
    lacks_samples: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (output, counts_output) = arguments.output.open_with(arguments.counts.as_deref())?;
    for output in [&output].into_iter().chain(&counts_output) {
        check_is_no_frame(output, &arguments.inputs)?;
    }
    terminal::show_activity("reading");
    let source = Stage::Reading.measure(|| Source::open(&arguments))?;
    let (depth, dimensions, origin) = source.describe();

    let for_each_frame = |path: &Option<PathBuf>| {
        path.as_deref().map(|path| read_numbers(&arguments.text, path, depth)).transpose()
    };
    let pixels = dimensions.iter().product();
    let mut stacking = Stacking {
        statistic: &arguments.statistic,
        scale: for_each_frame(&arguments.scale)?,
        offset: for_each_frame(&arguments.offset)?,
        results: zeros(pixels)?,
        counts: counts_output.is_some().then(|| zeros(pixels)).transpose()?,
        lacks_samples: false,
    };
    match source {
        Source::Whole(input, axis) => stacking.run_whole(input, axis),
        // Other types, and a mixture, meet in `f32`, which holds all of these.
        Source::Banded(frames) => match frames.dtype() {
            Some(Dtype::U8) => stacking.run_banded::<u8>(&frames),
            Some(Dtype::U16) => stacking.run_banded::<u16>(&frames),
            Some(Dtype::I16) => stacking.run_banded::<i16>(&frames),
            _ => stacking.run_banded::<f32>(&frames),
        },
    }?;
    arguments.statistic.explain_nan(&stacking.results, || stacking.lacks_samples);
    let counts = stacking.counts.map(|counts| Array::new(dimensions.clone(), counts));
    let results = (output, Array::new(dimensions, stacking.results));
    write_together([results].into_iter().chain(counts_output.zip(counts)), &origin)
}

impl Source {
    fn open(Arguments { inputs, axis, text, .. }: &Arguments) -> Result<Self> {
        let [path] = &inputs[..] else {
            ensure!(*axis == 0, "several files are the frames themselves, so --axis must be 0");
            return Frames::of_files(inputs, text).map(Self::Banded);
        };
        let opened = Opened::new(path, text.choices(path)?)?;
        let contents = &opened.contents;
        let axis = axis_of(&contents.shape, *axis)?;
        if let (0, 2, Pixels::Grey) | (0, 3, Pixels::Channels) =
            (axis, contents.shape.len(), contents.origin.pixels)
        {
            terminal::notice(format_args!(
                "{} is a single picture, so its rows are taken as the frames",
                opened.name
            ));
        }
        let is_large = contents.shape[0] > 0
            && contents.shape[1..].iter().product::<usize>() >= SMALLEST_BANDED_FRAME;
        Ok(match contents.body {
            Body::Raw(_) if axis == 0 && is_large => Self::Banded(Frames::of_cube(opened)),
            _ => Self::Whole(opened.load()?, axis),
        })
    }

    /// The number of frames, the dimensions of one, and what the result inherits.
    fn describe(&self) -> (usize, Vec<usize>, Origin) {
        match self {
            Self::Banded(frames) => {
                (frames.count, frames.dimensions.clone(), frames.origin.clone())
            }
            Self::Whole(input, axis) => {
                let (mut dimensions, mut origin) =
                    (input.array.shape.clone(), input.origin.clone());
                let depth = dimensions.remove(*axis);
                if *axis == dimensions.len() && origin.pixels == Pixels::Channels {
                    origin.pixels = Pixels::Grey;
                }
                (depth, dimensions, origin)
            }
        }
    }
}

impl Stacking<'_> {
    fn stack<T: Sample>(&self, gpu: &Context) -> Stack<T> {
        Stack::new(gpu, self.statistic.statistic())
            .with_some(self.statistic.min_count, Stack::min_count)
            .with_some(self.scale.as_deref(), Stack::scale)
            .with_some(self.offset.as_deref(), Stack::offset)
    }

    fn run_whole(&mut self, input: Input, axis: usize) -> Result<()> {
        let shape = Shape::along(&input.array.shape, axis)?;
        with_samples!(input.into_samples()?, |samples| {
            self.lacks_samples = has_nan(&samples);
            device::compute(|gpu| {
                let stack = self.stack(gpu).on_progress(terminal::show_progress);
                stack.run_into(&samples, shape, &mut self.results, self.counts.as_deref_mut())
            })
        })
    }

    fn run_banded<T: Sample + Scalar + Pod + Send>(&mut self, frames: &Frames) -> Result<()> {
        let device = Device::open()?;
        frames.for_each_band(|band, samples: &[T]| {
            terminal::show_progress(band.start, frames.pixels());
            device.compute(|gpu| {
                let (stack, shape) = (self.stack(gpu), Shape::frames(frames.count, band.len()));
                let counts = self.counts.as_mut().map(|counts| &mut counts[band.clone()]);
                stack.run_into(samples, shape, &mut self.results[band.clone()], counts)
            })?;
            self.lacks_samples =
                self.lacks_samples || has_nan(&self.results[band]) && has_nan(samples);
            Ok(())
        })
    }
}

/// Or else a raw frame would be lost, or a pattern has caught the result of an earlier run.
fn check_is_no_frame(output: &Output, inputs: &[PathBuf]) -> Result<()> {
    match inputs.iter().find(|frame| output.replaces(frame)) {
        Some(frame) if inputs.len() > 1 => bail!(
            "{} is both a frame and an output; leave it out of the frames, or write elsewhere",
            frame.display()
        ),
        _ => Ok(()),
    }
}

fn read_numbers(text: &TextFlags, path: &Path, frames: usize) -> Result<Vec<f32>> {
    let input = text.read_whole(path)?;
    let len = input.array.data.len();
    ensure!(len == frames, "{} holds {len} numbers, but there are {frames} frames", input.name);
    input.into_values()
}
