//! The library's reductions by index and by segment, behind one face.

use anyhow::{Context, Result};
use rankfold::sum::{Gives, IndexReduceOf, SegmentReduceOf};
use rankfold::{IndexCount, SegmentCount, Value};

use super::builder::Builder;
use crate::abrupt::fallibly;
use crate::array::element_count;
use crate::device::Device;

/// Which rows of values make up each row of results.
#[derive(Clone, Copy)]
pub enum By<'a> {
    Index { indices: &'a [u32], skip_bad: bool },
    Segment { offsets: &'a [u32] },
}

pub struct Groups<'a> {
    pub device: Device,
    pub by: By<'a>,
    /// Of the results: the groups, then the shape of a row.
    pub shape: &'a [usize],
    pub skip_missing: bool,
}

impl Groups<'_> {
    pub fn width(&self) -> usize {
        self.shape[1..].iter().product()
    }

    /// `empty` is what `R` makes of no values.
    pub fn reduce<T: Value, R: Gives<T, O>, O: Value>(
        &self,
        values: &[T],
        empty: O,
    ) -> Result<Vec<O>> {
        let mut results = filled(self.shape, empty)?;
        self.device.compute(|gpu| match self.by {
            By::Index { indices, skip_bad } => IndexReduceOf::<T, R, O>::new(gpu)
                .width(self.width())
                .with_if(skip_bad, IndexReduceOf::skip_bad)
                .with_if(self.skip_missing, IndexReduceOf::skip_nan)
                .run(&mut results, indices, values)
                .map(drop),
            By::Segment { offsets } => SegmentReduceOf::<T, R, O>::new(gpu)
                .width(self.width())
                .with_if(self.skip_missing, SegmentReduceOf::skip_nan)
                .run_into(offsets, values, &mut results),
        })?;
        Ok(results)
    }

    /// The number of rows in each group.
    pub fn count(&self) -> Result<Vec<u32>> {
        let mut counts = filled(&self.shape[..1], 0)?;
        self.device.compute(|gpu| match self.by {
            By::Index { indices, skip_bad } => IndexCount::new(gpu)
                .with_if(skip_bad, IndexCount::skip_bad)
                .run(&mut counts, indices)
                .map(drop),
            By::Segment { offsets } => SegmentCount::new(gpu).run_into(offsets, &mut counts),
        })?;
        Ok(counts)
    }
}

fn filled<T: Copy>(shape: &[usize], value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let len =
        element_count(shape).filter(|&len| fallibly(|| values.try_reserve_exact(len)).is_ok());
    let len = len.with_context(|| format!("a result of shape {shape:?} does not fit in memory"))?;
    values.resize(len, value);
    Ok(values)
}
