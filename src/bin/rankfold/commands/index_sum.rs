//! `rankfold index-sum`

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::groups::By;
use super::reduction::{Op, ReductionFlags};
use crate::array::{Exact, element_count};
use crate::input::{Input, ReadFlags};
use crate::missing::MissingFlag;
use crate::output::OutputFlags;
use crate::terminal;
use crate::timing::Stage;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    rankfold index-sum labels.npy weights.npy -o totals.npy\n  \
    rankfold index-sum sales.csv sales.csv --column shop --column amount\n  \
    rankfold index-sum nodes.npy features.npy --bins 1000 --skip-bad --op mean -o means.npy")]
pub struct Arguments {
    /// Whole numbers, each naming the bin of one value or row
    index: PathBuf,
    /// A value or a row for each index
    values: PathBuf,
    /// The number of bins [default: the largest index plus one]
    #[arg(long, value_name = "M", group = "targets")]
    bins: Option<u32>,
    /// Start from the bins in this file, which is not changed
    #[arg(long, value_name = "FILE", group = "targets")]
    into: Option<PathBuf>,
    #[command(flatten)]
    reduction: ReductionFlags,
    /// Leave out indices that are negative, empty or past the last bin, rather than fail
    #[arg(long, requires = "targets")]
    skip_bad: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    missing: MissingFlag,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (op, skip_bad) = (arguments.reduction.op, arguments.skip_bad);
    ensure!(
        op != Op::Mean || arguments.into.is_none(),
        "a mean cannot join earlier results; use --bins, not --into"
    );
    let mut output = arguments.output.open()?;
    let (index, values) =
        arguments.reading.read_pair(&arguments.index, &arguments.values, &arguments.missing)?;
    let into =
        arguments.into.as_deref().map(|path| arguments.reading.read_whole(path)).transpose()?;

    let row = row_shape(&index, &values)?;
    let origin = arguments.reduction.origin(&values, values.array.shape.len() - row.len());
    let row = arguments.reduction.row(row);
    let mut indices = read_indices(index, skip_bad)?;
    let shape = match (&into, arguments.bins) {
        (Some(into), _) => shape_of_bins(into, row)?,
        (None, Some(bins)) => [&[bins as usize], row].concat(),
        (None, None) => [&[default_bins(&indices)], row].concat(),
    };
    ensure!(
        element_count(&shape).is_some_and(|len| u32::try_from(len.max(shape[0])).is_ok()),
        "the result would have shape {shape:?}, but at most {} elements are allowed; see --bins and --skip-bad",
        u32::MAX
    );
    let bins = shape[0] as u32;
    if skip_bad && let Some(first) = indices.iter().position(|&index| index >= bins) {
        terminal::notice(format_args!(
            "skipped {} of the indices as negative, empty or past the end, the first at position {first}",
            indices.iter().filter(|&&index| index >= bins).count()
        ));
    }
    // As values, earlier results of any type are joined exactly.
    if into.is_some() && op != Op::Count {
        indices.extend(0..bins);
    }
    let by = By::Index { indices: &indices, skip_bad };
    let results = arguments.reduction.compute(by, (values, into), (&mut output, &shape))?;
    output.write(results, &origin)
}

/// One that may be skipped and is no `u32` becomes the largest, which is past any last bin.
fn read_indices(index: Input, skip_bad: bool) -> Result<Vec<u32>> {
    if !skip_bad {
        let indices = index.into_integers();
        return indices.map_err(|error| {
            anyhow!("{error} (--skip-bad leaves out negative and empty indices)")
        });
    }
    let read = |(position, value): (usize, Exact)| match value.whole() {
        Some(whole) => Ok(whole.try_into().unwrap_or(u32::MAX)),
        None if value.is_nan() => Ok(u32::MAX),
        None => bail!("{}: element {position} is {value}, which is no index", index.name),
    };
    Stage::Reading.measure(|| index.array.exact().enumerate().map(read).collect())
}

fn default_bins(indices: &[u32]) -> usize {
    let bins = indices.iter().max().map_or(0, |&last| (last as usize).saturating_add(1));
    // Such as identifiers or times, whose result could fill the memory or the screen.
    if bins > 1_000_000 && bins / 100 > indices.len() {
        terminal::notice(format_args!(
            "the largest index makes {bins} bins, nearly all empty; indices should count from 0"
        ));
    }
    bins
}

/// The values' leading axes are the index's, or one axis with as many elements.
fn row_shape<'a>(index: &Input, values: &'a Input) -> Result<&'a [usize]> {
    let (leading, shape) = (&index.array.shape, &values.array.shape);
    let row =
        shape.strip_prefix(&leading[..]).or_else(|| shape.strip_prefix(&[index.array.data.len()]));
    row.with_context(|| {
        format!(
            "{} has shape {shape:?}, which must begin with the shape of {}, {leading:?}",
            values.name, index.name
        )
    })
}

fn shape_of_bins(into: &Input, row: &[usize]) -> Result<Vec<usize>> {
    let shape = &into.array.shape;
    if shape.get(1..) != Some(row) {
        let needed: String = row.iter().map(|len| format!(", {len}")).collect();
        bail!("{} has shape {shape:?}, but [bins{needed}] is needed", into.name);
    }
    Ok(shape.clone())
}
