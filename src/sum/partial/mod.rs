//! Exact totals that are kept between calls, and rounded only at the end.

mod bytes;
pub(super) mod planes;
mod rounding;

use std::marker::PhantomData;

use planes::Planes;

use super::reduction::{Gives, Mean, Sum};
use crate::element::{Format, Value};
use crate::error::{Error, Result};

/// The exact sums and the counts of values of type `T`, for data that comes in batches or lies on several
/// machines.
///
/// [`IndexSumOf::accumulate`](crate::IndexSumOf::accumulate) adds a batch on the GPU. The totals themselves
/// are on the host, so merging, storing and rounding them need no device. Any split of the values, merged in
/// any order, gives the bits that one call gives.
///
/// ```
/// use rankfold::{Context, IndexSumOf, PartialTotals};
///
/// let sum = IndexSumOf::<f64>::new(&Context::new()?);
/// let mut monday = PartialTotals::new(2, 1)?;
/// sum.accumulate(&mut monday, &[0, 1], &[1e300, 7.0])?;
/// let checkpoint = monday.to_bytes();
///
/// let mut week = PartialTotals::new(2, 1)?;
/// sum.accumulate(&mut week, &[0, 0], &[0.75, -1e300])?;
/// week.merge(&PartialTotals::from_bytes(&checkpoint)?)?;
/// assert_eq!(week.sums::<f64>()?, [0.75, 7.0]);
/// assert_eq!(week.means::<f32>()?, [0.25, 7.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PartialTotals<T> {
    pub(super) planes: Planes,
    value: PhantomData<fn(T)>,
}

impl<T: Value> PartialTotals<T> {
    /// The totals of nothing, in `targets` rows of `width`.
    pub fn new(targets: usize, width: usize) -> Result<Self> {
        Planes::new(targets, width).map(Self::of)
    }

    fn of(planes: Planes) -> Self {
        Self { planes, value: PhantomData }
    }

    /// The number of rows.
    pub fn targets(&self) -> usize {
        self.planes.counts.len() / self.width()
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.planes.width
    }

    /// Adds other totals of the same size.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_size(other.targets(), other.width())?;
        self.planes.merge(&other.planes)
    }

    /// How many values each total has had, less any NaN that was skipped.
    pub fn counts(&self) -> &[u64] {
        &self.planes.counts
    }

    /// Each sum, rounded once. Integers wrap in the result's type.
    pub fn sums<O: Value>(&self) -> Result<Vec<O>>
    where
        Sum: Gives<T, O>,
    {
        self.planes.rounded(|_| 1)
    }

    /// Each mean, rounded once; NaN where there have been no values.
    pub fn means<O: Value>(&self) -> Result<Vec<O>>
    where
        Mean: Gives<T, O>,
    {
        self.planes.rounded(|count| count)
    }

    /// The totals in a format that every later release reads. The same totals give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        bytes::write(&self.planes, Format::of::<T>())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Bytes that are damaged, cut short, of a newer version
    /// or of another type are [`Error::BadTotals`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        bytes::read(bytes, Format::of::<T>()).map(Self::of)
    }

    pub(super) fn check_size(&self, targets: usize, width: usize) -> Result<()> {
        let own = (self.targets(), self.width());
        if own == (targets, width) {
            return Ok(());
        }
        Err(bad(format!(
            "one side has {} by {} totals, and the other {targets} by {width}",
            own.0, own.1
        )))
    }
}

fn bad(reason: impl Into<String>) -> Error {
    Error::BadTotals { reason: reason.into() }
}
