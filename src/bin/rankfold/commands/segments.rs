//! `rankfold segments`

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rankfold::{Error, Rounded, SegmentStatisticOf};

use super::average::{Call, Operation, Sample, write_average};
use super::builder::Builder;
use super::groups::By;
use super::reduction::ReductionFlags;
use super::statistic::{STATISTIC, StatisticFlags};
use crate::array::zeros;
use crate::input::ReadFlags;
use crate::missing::MissingFlag;
use crate::output::OutputFlags;
use crate::terminal;

/// How many samples of several columns go into one call.
const BATCH_SAMPLES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(mut_group(STATISTIC, |group| group.conflicts_with_all(["op", "skip_missing"])), after_help = "Examples:\n  \
        rankfold segments offsets.npy prices.npy --op max -o highest.npy\n  \
        rankfold segments visits.npy flux.npy --sigma-clip 3 --spread mad --rounds all\n  \
        rankfold segments days.txt readings.csv --column ozone --median --min-count 1")]
pub struct Arguments {
    /// Where each segment starts, and then where the last one ends
    offsets: PathBuf,
    /// Values or rows, along the first axis
    values: PathBuf,
    #[command(flatten)]
    reduction: ReductionFlags,
    #[command(flatten)]
    statistic: StatisticFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    missing: MissingFlag,
}

/// The segments of each of `width` columns.
struct Columns<'a> {
    offsets: &'a [u32],
    width: usize,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let mut output = arguments.output.open()?;
    let (offsets, mut values) =
        arguments.reading.read_pair(&arguments.offsets, &arguments.values, &arguments.missing)?;
    let shape = &offsets.array.shape;
    ensure!(shape.len() == 1, "{} has shape {shape:?}, but offsets have one axis", offsets.name);
    let Some((&rows, row)) = values.array.shape.split_first() else {
        bail!("{} is a single number, but at least one axis is needed", values.name);
    };
    values.origin = arguments.reduction.origin(&values, 1);
    let offsets = &offsets.into_integers::<u32>()?;
    check_within(offsets, rows)?;
    let (before, end) = (offsets.first().map_or(0, |&at| at), offsets.last().map_or(0, |&at| at));
    if offsets.is_sorted() && (before, end as usize) != (0, rows) {
        terminal::notice(format_args!(
            "the offsets leave out values of {}: {before} before the first, and {} from the last on",
            values.name,
            rows - end as usize
        ));
    }
    let shape = |row: &[usize]| [&[offsets.len().saturating_sub(1)], row].concat();
    if arguments.statistic.is_given() {
        let width = row.iter().product();
        ensure!(
            width > 0,
            "{} has shape {:?}, so its rows are empty",
            values.name,
            values.array.shape
        );
        let lens = offsets.windows(2).map(|ends| ends[1].saturating_sub(ends[0]) as usize);
        arguments.statistic.clip.warn_if_any_is_too_few(lens, "samples in each segment");
        let columns = Columns { offsets, width };
        return write_average(&columns, &arguments.statistic, &values, false, (output, shape(row)));
    }
    let shape = shape(arguments.reduction.row(row));
    let (by, origin) = (By::Segment { offsets }, values.origin.clone());
    let results = arguments.reduction.compute(by, (values, None), (&mut output, &shape))?;
    output.write(results, &origin)
}

impl Operation for Columns<'_> {
    /// Many columns go into one call, laid end to end, since a frame has a column for each pixel.
    fn run<T: Sample, O: Rounded<T>>(&self, mut call: Call<T, O>) -> Result<()> {
        let &Self { offsets, width } = self;
        let run = |offsets: &[u32],
                   samples: &[T],
                   mask: Option<&[bool]>,
                   results: &mut [O],
                   counts: Option<&mut [u32]>| {
            call.device.compute(|gpu| {
                let segments = SegmentStatisticOf::new(gpu, call.statistic)
                    .with_some(call.min_count, SegmentStatisticOf::min_count)
                    .with_some(call.missing, SegmentStatisticOf::missing);
                match mask {
                    Some(mask) => {
                        segments.masked().run_into(offsets, samples, mask, results, counts)
                    }
                    None => segments.run_into(offsets, samples, results, counts),
                }
            })
        };
        if width == 1 || offsets.len() < 2 {
            return run(offsets, call.samples, call.mask, call.results, call.counts);
        }
        let len = call.samples.len() / width;
        let batch = (BATCH_SAMPLES / len.max(offsets.len())).max(1);
        for first in (0..width).step_by(batch) {
            terminal::show_progress(first, width);
            let columns = first..width.min(first + batch);
            let shifted = |at: usize| offsets.iter().map(move |offset| offset + (at * len) as u32);
            let joined = Vec::from_iter((0..columns.len()).flat_map(shifted));
            let (mut results, mut counts) = (zeros(joined.len() - 1)?, zeros(joined.len() - 1)?);
            let mask = call.mask.map(|mask| self.gather(mask, columns.clone()));
            let samples = self.gather(call.samples, columns);
            run(&joined, &samples, mask.as_deref(), &mut results, Some(&mut counts))?;
            self.scatter(&results, first, call.results);
            call.counts.iter_mut().for_each(|all| self.scatter(&counts, first, all));
        }
        Ok(())
    }
}

impl Columns<'_> {
    fn gather<T: Copy>(&self, rows: &[T], columns: Range<usize>) -> Vec<T> {
        columns.flat_map(|at| rows.iter().copied().skip(at).step_by(self.width)).collect()
    }

    /// After each column's results comes one for the gap up to the next, which has no row.
    fn scatter<T: Copy>(&self, joined: &[T], first_column: usize, rows: &mut [T]) {
        for (at, column) in (first_column..).zip(joined.chunks(self.offsets.len())) {
            rows.chunks_mut(self.width).zip(column).for_each(|(row, &result)| row[at] = result);
        }
    }
}

/// The library cannot tell where the values end for a count, nor where one of several columns does.
fn check_within(offsets: &[u32], len: usize) -> Result<()> {
    match offsets.iter().position(|&offset| offset as usize > len) {
        Some(position) => bail!(Error::OffsetPastEnd { position, value: offsets[position], len }),
        None => Ok(()),
    }
}
