//! `rankfold stack`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rankfold::{Measure, Rounded, Shape, StackOf};

use super::average::{Average, Call, Operation, Sample, run_call};
use super::builder::Builder;
use super::statistic::{STATISTIC, StatisticFlags};
use crate::array::{Array, Data, Dtype, Exact, axis_of, zeros};
use crate::device::Device;
use crate::formats::{Body, Origin, Pixels, record_stack};
use crate::frames::Frames;
use crate::input::{Input, ReadFlags};
use crate::missing::MissingFlag;
use crate::output::{Output, OutputFlags, write_together};
use crate::terminal;
use crate::timing::Stage;

/// A file of smaller frames is read whole, rather than in a great many short runs.
const SMALLEST_BANDED_FRAME: usize = 4096;

#[derive(clap::Args)]
#[command(
    mut_group(STATISTIC, |group| group.required(true)),
    after_help = "Examples:\n  \
        rankfold stack frames/*.fits --sigma-clip 3 --spread mad -o sky.fits --counts kept.fits\n  \
        rankfold stack aligned/*.fits --trim 0.2 --weights exposures.txt --missing 0 --min-count 1 -o sky.fits\n  \
        rankfold stack video.tif --median -o background.png\n  \
        rankfold stack times.csv --column seconds --trim 0.1"
)]
pub struct Arguments {
    /// One array that holds all the frames, or a file for each frame
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The axis of the frames in a single array [default: the first that a TIFF does not call channels]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    axis: Option<isize>,
    /// Also write how many samples each result stands for
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    /// Also write the standard deviation of those samples
    #[arg(long, value_name = "FILE")]
    deviation: Option<PathBuf>,
    /// A file with a number for each frame, by which it is multiplied
    #[arg(long, value_name = "FILE")]
    scale: Option<PathBuf>,
    /// A file with a number for each frame, which is added after any scale
    #[arg(long, value_name = "FILE")]
    offset: Option<PathBuf>,
    /// A file with a number for each frame, by which it is weighed in a mean of what is kept
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    missing: MissingFlag,
}

enum Source {
    Banded(Frames),
    /// With the axis of its frames.
    Whole(Input, usize),
}

/// What to compute, and what the last run found besides its results.
struct Stacking<'a> {
    statistic: &'a StatisticFlags,
    scale: Option<Array>,
    offset: Option<Array>,
    weights: Option<Array>,
    missing: Option<Exact>,
    device: Device,
    counts: Option<Vec<u32>>,
    deviations: Option<Vec<Data>>,
    lacks_samples: bool,
}

/// The stacks of one call, and whether that shows its own progress.
struct Stacks<'a>(&'a Stacking<'a>, Shape, bool);

pub fn run(arguments: Arguments) -> Result<()> {
    let (mut output, others) =
        arguments.output.open_with([&arguments.counts, &arguments.deviation])?;
    for output in others.iter().flatten().chain([&output]) {
        check_is_no_frame(output, &arguments.inputs)?;
    }
    let [counts_output, mut deviation_output] = others;
    terminal::show_activity("reading");
    let source = Stage::Reading.measure(|| Source::open(&arguments))?;
    let (depth, dimensions, mut origin) = source.describe();
    record_stack(&mut origin.cards, depth, &arguments.inputs, &arguments.method());
    arguments.statistic.clip.warn_if_too_few(depth, "frames");

    let for_each_frame = |path: &Option<PathBuf>| {
        path.as_deref().map(|path| read_numbers(&arguments.reading, path, depth)).transpose()
    };
    let mut stacking = Stacking {
        statistic: &arguments.statistic,
        scale: for_each_frame(&arguments.scale)?,
        offset: for_each_frame(&arguments.offset)?,
        weights: for_each_frame(&arguments.weights)?,
        missing: source.missing(),
        device: Device::open()?,
        counts: counts_output.is_some().then(Vec::new),
        deviations: deviation_output.is_some().then(Vec::new),
        lacks_samples: false,
    };
    let results =
        output.round_once(source.dtype().mean(), &origin, |asked| stacking.run(&source, asked))?;
    arguments.statistic.explain_nan(&results.data, || stacking.lacks_samples);
    // One that has overflowed `f32` is found in `f64`, so that storing it gets the usual notice.
    if stacking.deviations.iter().flatten().any(Data::has_infinity) {
        stacking.run(&source, Dtype::F64)?;
    }
    let counts = stacking.counts.map(|counts| Array::new(dimensions.clone(), counts));
    let deviations = stacking.deviations.map(|bands| {
        let all = bands.into_iter().map(|band| Array::new([band.len()], band)).reduce(Array::join);
        Array::new(dimensions.clone(), all.map_or(Data::F32(Vec::new()), |all| all.data))
    });
    if let Some(deviation_output) = &mut deviation_output {
        let wide = output.dtype().filter(|&dtype| dtype == Dtype::F64);
        deviation_output.store_as(wide.unwrap_or(Dtype::F32), &origin);
    }
    let counts =
        counts_output.zip(counts).map(|(output, counts)| (output, counts, origin.without_unit()));
    let results = [(output, Array { shape: dimensions, ..results })].into_iter();
    let results = results.chain(deviation_output.zip(deviations));
    write_together(results.map(|(output, array)| (output, array, origin.clone())).chain(counts))
}

impl Arguments {
    fn method(&self) -> String {
        let files = [("scale", &self.scale), ("offset", &self.offset), ("weights", &self.weights)];
        let given = files.into_iter().filter(|(_, file)| file.is_some());
        given.fold(self.statistic.words(), |method, (flag, _)| format!("{method} --{flag}"))
    }
}

impl Source {
    fn open(Arguments { inputs, axis, reading, missing, .. }: &Arguments) -> Result<Self> {
        let [path] = &inputs[..] else {
            ensure!(
                axis.unwrap_or(0) == 0,
                "several files are the frames themselves, so --axis must be 0"
            );
            return Frames::of_files(inputs, reading, missing).map(Self::Banded);
        };
        let opened = missing.open(path, reading.choices(path)?)?;
        let (contents, pages) = (&opened.contents, &opened.contents.origin.page_axes);
        if axis.is_none() && pages == "C" {
            terminal::notice(format_args!(
                "{}: its pages are channels, but are taken as the frames",
                opened.name
            ));
        }
        let usual = pages.find(|letter| letter != 'C').unwrap_or(0);
        let axis = axis_of(&contents.shape, axis.unwrap_or(usual as isize))?;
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

    fn dtype(&self) -> Dtype {
        match self {
            Self::Banded(frames) => frames.dtype(),
            Self::Whole(input, _) => input.array.data.dtype(),
        }
    }

    fn missing(&self) -> Option<Exact> {
        match self {
            Self::Banded(frames) => frames.missing(),
            Self::Whole(input, _) => input.missing,
        }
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
                origin.remove_axis(*axis, dimensions.len());
                (dimensions.remove(*axis), dimensions, origin)
            }
        }
    }
}

impl Stacking<'_> {
    fn run(&mut self, source: &Source, asked: Dtype) -> Result<Array> {
        self.counts.iter_mut().for_each(Vec::clear);
        self.deviations.iter_mut().for_each(Vec::clear);
        let frames = match source {
            Source::Banded(frames) => frames,
            Source::Whole(Input { array, .. }, axis) => {
                return self.run_part(array, Shape::along(&array.shape, *axis)?, true, asked);
            }
        };
        let mut results: Option<Array> = None;
        frames.for_each_band(|band, samples| {
            terminal::show_progress(band.start, frames.pixels());
            let more =
                self.run_part(samples, Shape::frames(frames.count, band.len()), false, asked)?;
            results = results.take().into_iter().chain([more]).reduce(Array::join);
            Ok(())
        })?;
        results.map_or_else(|| Ok(Array::new([0], asked.zeros(0)?)), Ok)
    }

    fn run_part(
        &mut self,
        samples: &Array,
        shape: Shape,
        is_all: bool,
        asked: Dtype,
    ) -> Result<Array> {
        let (operation, len) = (&Stacks(self, shape, is_all), shape.lines());
        let counts = self.counts.is_some().then(|| zeros(len)).transpose()?;
        let deviations = self.deviations.is_some().then(|| Data::F32(Vec::new()));
        let (device, flags, missing) = (&self.device, self.statistic, self.missing);
        let mut average = Average { device, flags, operation, missing, len, counts, deviations };
        let results = average.of(samples, asked)?;
        let Average { counts, deviations, .. } = average;
        if let (Some(more), Some(counts)) = (counts, &mut self.counts) {
            counts.extend(more);
        }
        if let Some(bands) = &mut self.deviations {
            bands.extend(deviations);
        }
        self.lacks_samples =
            self.lacks_samples || results.data.has_nan() && samples.has_gaps(missing);
        Ok(results)
    }
}

impl Operation for Stacks<'_> {
    fn run<T: Sample, O: Rounded<T>>(&self, call: Call<T, O>) -> Result<()> {
        let &Self(Stacking { scale, offset, weights, .. }, shape, shows_progress) = self;
        let [scale, offset] = [scale, offset].map(|numbers| numbers.as_ref().map(Array::values));
        let weights = weights.as_ref().map(Array::values);
        call.device.compute(|gpu| {
            let stack = StackOf::<T, O>::new(gpu, call.statistic)
                .with_some(scale.as_deref(), StackOf::scale)
                .with_some(offset.as_deref(), StackOf::offset)
                .with_some(weights.as_deref(), StackOf::weights)
                .with_if(call.has_deviations, |stack| {
                    stack.measures(&[Measure::Statistic, Measure::Deviation])
                })
                .with_if(shows_progress, |stack| stack.on_progress(terminal::show_progress));
            run_call!(stack, call, shape)
        })
    }

    fn is_scaled(&self) -> bool {
        self.0.scale.is_some() || self.0.offset.is_some()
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

fn read_numbers(reading: &ReadFlags, path: &Path, frames: usize) -> Result<Array> {
    let input = reading.read_whole(path)?;
    let len = input.array.data.len();
    ensure!(len == frames, "{} holds {len} numbers, but there are {frames} frames", input.name);
    Ok(input.array)
}
