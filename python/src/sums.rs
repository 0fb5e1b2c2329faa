//! Reductions by index, and their partial totals. Indices are `i64` or `u32`, and those out of range are left out.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rankfold::sum::{ArgMax, ArgMin, Count, Gives, IndexReduceOf, Max, Mean, Min, Sum};
use rankfold::{IndexCount, IndexSumOf, PartialTotals, Value, f16};
use rayon::prelude::*;

use crate::arrays::{Input, Output, View, ViewMut, misfit, scalar};
use crate::failure::Outcome;
use crate::gpu::{Call, call, detached, owned};

/// Evaluates the body with `$I` as the type of these indices.
macro_rules! with_index_type {
    ($indices:expr, $I:ident => $body:expr) => {
        with_type!($indices.code, $I in ["i8" i64, "u4" u32] => $body)
    };
}
pub(crate) use with_index_type;

/// Evaluates the body with the types of values and of a sum of them that have these codes.
macro_rules! with_sum_types {
    ($values:expr, $results:expr, $T:ident, $O:ident => $body:expr) => {
        if $values.starts_with('f') {
            with_type!($values, $T in ["f2" f16, "f4" f32, "f8" f64] => with_float!($results, $O => $body))
        } else {
            with_type!($values, $T => {
                type $O = <$T as Value>::Sum;
                $body
            })
        }
    };
}

macro_rules! with_float {
    ($code:expr, $O:ident => $body:expr) => {
        with_type!($code, $O in ["f4" f32, "f8" f64] => $body)
    };
}

/// The least and the greatest of some `i64`, on all cores.
#[pyfunction]
pub fn bounds(py: Python<'_>, indices: Input<'_>) -> PyResult<(i64, i64)> {
    let (indices, none) = (indices.view()?, (i64::MAX, i64::MIN));
    let join = |a: (i64, i64), b: (i64, i64)| (a.0.min(b.0), a.1.max(b.1));
    owned(py, || {
        let blocks = indices.host::<i64>()?.par_chunks(1 << 15);
        Ok(blocks
            .map(|block| block.iter().map(|&at| (at, at)).fold(none, join))
            .reduce(|| none, join))
    })
}

#[pyfunction]
pub fn count(py: Python<'_>, indices: Input<'_>, mut counts: Output<'_>) -> PyResult<()> {
    let (indices, counts) = (indices.view()?, counts.view_mut()?);
    call(py, |call| {
        let count =
            IndexCount::new(&call.gpu).overwrite().skip_bad().cancel_when(call.interrupted());
        if !indices.is_on_gpu() {
            let counts = counts.host()?;
            return with_index_type!(indices, I => Ok(count.run_by(counts, indices.host::<I>()?).map(drop)?));
        }
        let (indices, counts) = (indices.gpu()?, counts.gpu()?);
        count.prepare(indices.len(), counts.len())?;
        call.submit(|encoder| count.record(encoder, &counts, &indices))
    })
}

struct Reduction<'a> {
    indices: View<'a>,
    values: View<'a>,
    results: ViewMut<'a>,
    width: usize,
    skips_nan: bool,
    empty: Option<&'a [u8]>,
}

impl Reduction<'_> {
    fn run<T: Value, R: Gives<T, O>, O: Value>(self, call: &Call) -> Outcome {
        let Self { indices, values, results, width, skips_nan, empty } = self;
        let mut reduce = IndexReduceOf::<T, R, O>::new(&call.gpu).width(width).skip_bad();
        if skips_nan {
            reduce = reduce.skip_nan();
        }
        if let Some(empty) = empty {
            reduce = reduce.overwrite(scalar(empty)?);
        }
        if !values.is_on_gpu() {
            let reduce = reduce.cancel_when(call.interrupted());
            let (results, values) = (results.host()?, values.host()?);
            return with_index_type!(indices, I => Ok(reduce.run_by(results, indices.host::<I>()?, values).map(drop)?));
        }
        let (indices, values, results) = (indices.gpu()?, values.gpu()?, results.gpu()?);
        reduce.prepare(indices.len(), results.len() / width.max(1))?;
        call.submit(|encoder| reduce.record(encoder, &results, &indices, &values))
    }
}

/// Overwrites the results if it is given the result of nothing, and else joins them.
#[allow(clippy::too_many_arguments, reason = "each is an argument in Python")]
#[pyfunction]
pub fn reduce(
    name: &str,
    indices: Input<'_>,
    values: Input<'_>,
    mut results: Output<'_>,
    width: usize,
    skips_nan: bool,
    empty: Option<Bound<'_, pyo3::types::PyBytes>>,
    py: Python<'_>,
) -> PyResult<()> {
    let (indices, values, results) = (indices.view()?, values.view()?, results.view_mut()?);
    let (value, result, empty) =
        (values.code, results.code, empty.as_ref().map(|it| it.as_bytes()));
    let reduction = Reduction { indices, values, results, width, skips_nan, empty };
    call(py, |call| match name {
        "sum" => with_sum_types!(value, result, T, O => reduction.run::<T, Sum, O>(call)),
        "mean" => {
            with_type!(value, T => with_float!(result, O => reduction.run::<T, Mean, O>(call)))
        }
        "min" => with_type!(value, T => reduction.run::<T, Min, T>(call)),
        "max" => with_type!(value, T => reduction.run::<T, Max, T>(call)),
        "argmin" => with_type!(value, T => reduction.run::<T, ArgMin, u32>(call)),
        "argmax" => with_type!(value, T => reduction.run::<T, ArgMax, u32>(call)),
        "count" => with_type!(value, T => reduction.run::<T, Count, u32>(call)),
        other => Err(misfit(other)),
    })
}

/// The bytes of the exact totals of so many rows.
#[pyfunction]
pub fn totals(
    py: Python<'_>,
    indices: Input<'_>,
    values: Input<'_>,
    targets: usize,
    width: usize,
    skips_nan: bool,
) -> PyResult<Vec<u8>> {
    let (indices, values) = (indices.view()?, values.view()?);
    call(py, |call| {
        with_type!(values.code, T => {
            let sum = IndexSumOf::<T>::new(&call.gpu).width(width).skip_bad();
            let sum = if skips_nan { sum.skip_nan() } else { sum }.cancel_when(call.interrupted());
            let mut totals = PartialTotals::new(targets, width)?;
            with_index_type!(indices, I => Ok(sum.accumulate(&mut totals, indices.host::<I>()?, values.host()?)?))?;
            Ok(totals.to_bytes())
        })
    })
}

#[pyfunction]
pub fn merge_totals(py: Python<'_>, code: &str, parts: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    detached(py, || {
        with_type!(code, T => {
            let (first, others) = parts.split_first().ok_or_else(|| misfit("no totals"))?;
            let mut totals = PartialTotals::<T>::from_bytes(first)?;
            for other in others {
                totals.merge(&PartialTotals::from_bytes(other)?)?;
            }
            Ok(totals.to_bytes())
        })
    })
}

/// Writes the sums or the means, and gives the counts.
#[pyfunction]
pub fn round_totals<'py>(
    py: Python<'py>,
    code: &str,
    totals: &[u8],
    is_mean: bool,
    mut results: Output<'_>,
) -> PyResult<Bound<'py, PyArray1<u64>>> {
    fn write<T: Value, O: Value>(
        totals: &[u8],
        results: ViewMut<'_>,
        round: fn(&PartialTotals<T>) -> rankfold::Result<Vec<O>>,
    ) -> Outcome<Vec<u64>> {
        let totals = PartialTotals::from_bytes(totals)?;
        results.host()?.copy_from_slice(&round(&totals)?);
        Ok(totals.counts().to_vec())
    }
    let results = results.view_mut()?;
    let counts = detached(py, || match is_mean {
        true => {
            with_type!(code, T => with_float!(results.code, O => write::<T, O>(totals, results, PartialTotals::means)))
        }
        false => {
            with_sum_types!(code, results.code, T, O => write::<T, O>(totals, results, PartialTotals::sums))
        }
    });
    Ok(counts?.into_pyarray(py))
}
