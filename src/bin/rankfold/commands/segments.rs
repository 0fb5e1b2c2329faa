//! `rankfold segments`

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rankfold::sum::{Max, Mean, Min, Reduction, SegmentReduce, Sum};
use rankfold::{Error, SegmentCount, SegmentStatistic};

use super::builder::Builder;
use super::reduction::{Op, Value};
use super::statistic::{STATISTIC, StatisticFlags, has_nan, with_samples};
use crate::array::{Array, Kind, Scalar};
use crate::device::{self, Device};
use crate::input::{Input, TextFlags};
use crate::output::OutputFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        rankfold segments offsets.npy prices.npy --op max -o highest.npy\n  \
        rankfold segments days.txt readings.csv --column ozone --median --min-count 1")]
pub struct Arguments {
    /// Where each segment starts, and then where the last one ends
    offsets: PathBuf,
    /// Values or rows, along the first axis
    values: PathBuf,
    /// What to compute for each segment
    #[arg(long, value_enum, default_value_t, conflicts_with = STATISTIC)]
    op: Op,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let output = arguments.output.open()?;
    let (offsets, values) = arguments.text.read_pair(&arguments.offsets, &arguments.values)?;
    let origin = values.origin.clone();
    let shape = &offsets.array.shape;
    ensure!(shape.len() == 1, "{} has shape {shape:?}, but offsets have one axis", offsets.name);
    if values.array.shape.is_empty() {
        bail!("{} is a single number, but at least one axis is needed", values.name);
    }
    let offsets = offsets.into_values::<u32>()?;
    if arguments.statistic.is_given() {
        return output.write(average(&arguments.statistic, &offsets, values)?, &origin);
    }
    output.write(
        match values.array.data.kind() {
            Kind::Unsigned => apply::<u32>(arguments.op, &offsets, values),
            Kind::Signed => apply::<i32>(arguments.op, &offsets, values),
            Kind::Float => apply::<f32>(arguments.op, &offsets, values),
        }?,
        &origin,
    )
}

fn apply<T: Value>(op: Op, offsets: &[u32], values: Input) -> Result<Array> {
    match op {
        Op::Sum => reduce::<T, Sum>(offsets, values),
        Op::Mean => reduce::<T, Mean>(offsets, values),
        Op::Min => reduce::<T, Min>(offsets, values),
        Op::Max => reduce::<T, Max>(offsets, values),
        Op::Count => count(offsets, values.array.shape[0]),
    }
}

fn reduce<T: Value, R: Reduction<T, Output: Scalar>>(
    offsets: &[u32],
    values: Input,
) -> Result<Array> {
    let mut shape = values.array.shape.clone();
    let values = values.into_values::<T>()?;
    let width = shape[1..].iter().product();
    let results =
        device::compute(|gpu| SegmentReduce::<T, R>::new(gpu).width(width).run(offsets, &values))?;
    shape[0] = offsets.len() - 1;
    Ok(Array::new(shape, results))
}

/// Each column on its own.
fn average(flags: &StatisticFlags, offsets: &[u32], values: Input) -> Result<Array> {
    let mut shape = values.array.shape.clone();
    let width = shape[1..].iter().product();
    with_samples!(values.into_samples()?, |samples| {
        let device = Device::open()?;
        let of_column = |column| {
            let samples = match width {
                1 => Cow::Borrowed(&samples[..]),
                _ => samples.iter().copied().skip(column).step_by(width).collect(),
            };
            device.compute(|gpu| {
                SegmentStatistic::new(gpu, flags.statistic())
                    .with_some(flags.min_count, SegmentStatistic::min_count)
                    .run(offsets, &samples)
            })
        };
        let columns = (0..width).map(of_column).collect::<Result<Vec<_>>>()?;
        shape[0] = offsets.len().saturating_sub(1);
        let rows = (0..shape[0]).flat_map(|row| columns.iter().map(move |column| column[row]));
        let results = Vec::from_iter(rows);
        flags.explain_nan(&results, || has_nan(&samples));
        Ok(Array::new(shape, results))
    })
}

fn count(offsets: &[u32], len: usize) -> Result<Array> {
    // The library's count takes no values, so it cannot know where they end.
    if let Some(position) = offsets.iter().position(|&offset| offset as usize > len) {
        bail!(Error::OffsetPastEnd { position, value: offsets[position], len });
    }
    let counts = device::compute(|gpu| SegmentCount::new(gpu).run(offsets))?;
    Ok(Array::new([counts.len()], counts))
}
