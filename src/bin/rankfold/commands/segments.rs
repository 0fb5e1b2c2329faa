//! `rankfold segments`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rankfold::sum::{Max, Mean, Min, Reduction, SegmentReduce, Sum};
use rankfold::{Error, SegmentCount, SegmentStatistic};

use super::builder::Builder;
use super::reduction::{Op, Value, notice_wrapping};
use super::statistic::{STATISTIC, StatisticFlags, has_nan, with_samples};
use crate::array::{Array, Kind, Scalar, zeros};
use crate::device::{self, Device};
use crate::input::{Input, TextFlags};
use crate::output::OutputFlags;
use crate::terminal;

/// How many samples of several columns go into one call.
const BATCH_SAMPLES: usize = 1 << 20;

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
    check_within(&offsets, values.array.shape[0])?;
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
        Op::Sum => reduce::<T, Sum>(op, offsets, values),
        Op::Mean => reduce::<T, Mean>(op, offsets, values),
        Op::Min => reduce::<T, Min>(op, offsets, values),
        Op::Max => reduce::<T, Max>(op, offsets, values),
        Op::Count => count(offsets),
    }
}

fn reduce<T: Value, R: Reduction<T, Output: Scalar>>(
    op: Op,
    offsets: &[u32],
    values: Input,
) -> Result<Array> {
    let mut shape = values.array.shape.clone();
    let values = values.into_values::<T>()?;
    let width = shape[1..].iter().product();
    let results =
        device::compute(|gpu| SegmentReduce::<T, R>::new(gpu).width(width).run(offsets, &values))?;
    if op == Op::Sum {
        let rows = offsets
            .windows(2)
            .map(|ends| &values[ends[0] as usize * width..ends[1] as usize * width]);
        let terms = rows
            .enumerate()
            .flat_map(|(segment, rows)| rows.chunks(width).map(move |row| (segment, row)));
        notice_wrapping(&results, terms);
    }
    shape[0] = offsets.len() - 1;
    Ok(Array::new(shape, results))
}

/// Each column on its own.
fn average(flags: &StatisticFlags, offsets: &[u32], values: Input) -> Result<Array> {
    let mut shape = values.array.shape.clone();
    let (width, segments) = (shape[1..].iter().product(), offsets.len().saturating_sub(1));
    ensure!(width > 0, "{} has shape {shape:?}, so its rows are empty", values.name);
    with_samples!(values.into_samples()?, |samples| {
        let device = Device::open()?;
        let run = |offsets: &[u32], samples: &[_]| {
            device.compute(|gpu| {
                SegmentStatistic::new(gpu, flags.statistic())
                    .with_some(flags.min_count, SegmentStatistic::min_count)
                    .run(offsets, samples)
            })
        };
        let results = if width == 1 || segments == 0 {
            run(offsets, &samples)?
        } else {
            by_columns(offsets, &samples, width, run)?
        };
        flags.explain_nan(&results, || has_nan(&samples));
        shape[0] = segments;
        Ok(Array::new(shape, results))
    })
}

/// Gives `run` many columns at once, laid end to end, since a frame has a column for each pixel.
fn by_columns<T: Copy>(
    offsets: &[u32],
    samples: &[T],
    width: usize,
    run: impl Fn(&[u32], &[T]) -> Result<Vec<f32>>,
) -> Result<Vec<f32>> {
    let len = samples.len() / width;
    let mut results = zeros((offsets.len() - 1).saturating_mul(width))?;
    let batch = (BATCH_SAMPLES / len.max(offsets.len())).max(1);
    for first in (0..width).step_by(batch) {
        terminal::show_progress(first, width);
        let columns = first..width.min(first + batch);
        let column = |at| samples.iter().copied().skip(at).step_by(width);
        let shifted = |at: usize| offsets.iter().map(move |offset| offset + (at * len) as u32);
        let joined = run(
            &Vec::from_iter((0..columns.len()).flat_map(shifted)),
            &Vec::from_iter(columns.clone().flat_map(column)),
        )?;
        // After each column's results comes one for the gap up to the next, which has no row.
        for (at, of_column) in columns.zip(joined.chunks(offsets.len())) {
            results.chunks_mut(width).zip(of_column).for_each(|(row, &result)| row[at] = result);
        }
    }
    Ok(results)
}

/// The library cannot tell where the values end for a count, nor where one of several columns does.
fn check_within(offsets: &[u32], len: usize) -> Result<()> {
    match offsets.iter().position(|&offset| offset as usize > len) {
        Some(position) => bail!(Error::OffsetPastEnd { position, value: offsets[position], len }),
        None => Ok(()),
    }
}

fn count(offsets: &[u32]) -> Result<Array> {
    let counts = device::compute(|gpu| SegmentCount::new(gpu).run(offsets))?;
    Ok(Array::new([counts.len()], counts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_later_batches_reach_their_places() {
        let samples = Vec::from_iter((0..BATCH_SAMPLES / 2 * 3).map(|at| (at % 251) as u8));
        let firsts = |offsets: &[u32], samples: &[u8]| {
            Ok(offsets.windows(2).map(|ends| samples[ends[0] as usize].into()).collect())
        };
        assert_eq!(
            by_columns(&[1, 5, 9], &samples, 3, firsts).unwrap(),
            [3.0, 4.0, 5.0, 15.0, 16.0, 17.0]
        );
    }
}
