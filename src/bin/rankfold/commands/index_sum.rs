//! `rankfold index-sum`

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use rankfold::sum::{IndexReduce, Max, Mean, Min, Reduction, Sum};
use rankfold::{IndexCount, Skipped};

use super::builder::Builder;
use super::reduction::{Op, Value, notice_wrapping};
use crate::array::{Array, Data, Kind, Scalar, element_count};
use crate::input::{Input, TextFlags};
use crate::output::OutputFlags;
use crate::{device, terminal};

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
    /// What to compute for each bin
    #[arg(long, value_enum, default_value_t)]
    op: Op,
    /// Leave out indices past the last bin, rather than fail
    #[arg(long, requires = "targets")]
    skip_bad: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    text: TextFlags,
}

/// The inputs, with their shapes checked.
struct Updates {
    indices: Vec<u32>,
    /// Of the result: the bins, then the shape of a row.
    shape: Vec<usize>,
    into: Option<Input>,
    op: Op,
    skip_bad: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { op, skip_bad, .. } = arguments;
    ensure!(
        op != Op::Mean || arguments.into.is_none(),
        "a mean cannot join earlier results; use --bins, not --into"
    );
    let output = arguments.output.open()?;
    let (index, values) = arguments.text.read_pair(&arguments.index, &arguments.values)?;
    let origin = values.origin.clone();
    let into = arguments.into.as_deref().map(|path| arguments.text.read_whole(path)).transpose()?;

    let row = row_shape(&index, &values)?;
    let row = if op == Op::Count { &[] } else { row };
    let indices = index.into_values::<u32>()?;
    let shape = match (&into, arguments.bins) {
        (Some(into), _) => shape_of_bins(into, row)?,
        (None, Some(bins)) => [&[bins as usize], row].concat(),
        (None, None) => [&[default_bins(&indices)], row].concat(),
    };
    let kinds = into.iter().map(|into| into.array.data.kind());
    let kind = kinds.fold(values.array.data.kind(), Kind::max);

    let updates = Updates { indices, shape: shape.clone(), into, op, skip_bad };
    let (data, skipped) = match kind {
        Kind::Unsigned => updates.apply::<u32>(values),
        Kind::Signed => updates.apply::<i32>(values),
        Kind::Float => updates.apply::<f32>(values),
    }?;
    if let Some(first) = skipped.first {
        terminal::notice(format_args!(
            "skipped {} of the indices as past the end, the first at position {first}",
            skipped.count
        ));
    }
    output.write(Array::new(shape, data), &origin)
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

impl Updates {
    fn apply<T: Value>(mut self, values: Input) -> Result<(Data, Skipped)> {
        match self.op {
            Op::Sum => self.reduce::<T, Sum>(values, T::default()),
            Op::Mean => self.reduce::<T, Mean>(values, f32::NAN),
            Op::Min => self.reduce::<T, Min>(values, T::GREATEST),
            Op::Max => self.reduce::<T, Max>(values, T::LEAST),
            Op::Count => {
                let mut counts = self.bins(0)?;
                let skipped = device::compute(|gpu| {
                    self.configured(IndexCount::new(gpu)).run(&mut counts, &self.indices)
                })?;
                Ok((counts.into(), skipped))
            }
        }
    }

    fn reduce<T: Value, R: Reduction<T, Output: Scalar>>(
        &mut self,
        values: Input,
        empty: R::Output,
    ) -> Result<(Data, Skipped)> {
        let (values, mut results) = (values.into_values::<T>()?, self.bins(empty)?);
        let width = self.shape[1..].iter().product();
        let skipped = device::compute(|gpu| {
            let reduce = self.configured(IndexReduce::<T, R>::new(gpu));
            reduce.width(width).run(&mut results, &self.indices, &values)
        })?;
        if self.op == Op::Sum {
            let bins = self.indices.iter().map(|&index| index as usize);
            notice_wrapping(&results, bins.zip(values.chunks(width)));
        }
        Ok((results.into(), skipped))
    }

    fn configured<T: Value, R>(&self, reduce: IndexReduce<T, R>) -> IndexReduce<T, R> {
        reduce.with_if(self.skip_bad, IndexReduce::skip_bad)
    }

    /// Those of `--into`, or else all `empty`.
    fn bins<T: Scalar>(&mut self, empty: T) -> Result<Vec<T>> {
        if let Some(into) = self.into.take() {
            return into.into_values();
        }
        let shape = &self.shape;
        let len = element_count(shape).filter(|&len| u32::try_from(len).is_ok());
        let len = len.with_context(|| format!("the result would have shape {shape:?}, but at most {} elements are allowed; see --bins and --skip-bad", u32::MAX))?;
        let mut bins = Vec::new();
        bins.try_reserve_exact(len)
            .with_context(|| format!("a result of shape {shape:?} does not fit in memory"))?;
        bins.resize(len, empty);
        Ok(bins)
    }
}
