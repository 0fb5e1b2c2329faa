//! Sorts, ranks and top-k, along the middle of three dimensions.

use pyo3::prelude::*;
use rankfold::{Argsort, Rank, Shape, Sort, Ties, TopK};

use crate::arrays::{Input, Output};
use crate::failure::chosen;
use crate::gpu::call;

pub fn shape([outer, len, inner]: [usize; 3]) -> Shape {
    Shape::new(outer, len, inner)
}

#[pyfunction]
pub fn sort(
    py: Python<'_>,
    keys: Input<'_>,
    lines: [usize; 3],
    descending: bool,
    mut sorted: Output<'_>,
) -> PyResult<()> {
    let (keys, sorted) = (keys.view()?, sorted.view_mut()?);
    call(py, |call| {
        with_type!(keys.code, K => {
            let sort = Sort::<K>::new(&call.gpu).along(shape(lines)).cancel_when(call.interrupted());
            let sort = if descending { sort.descending() } else { sort };
            if !keys.is_on_gpu() {
                return Ok(sort.run_into(keys.host()?, sorted.host()?)?);
            }
            let (keys, sorted) = (keys.gpu::<K>()?, sorted.gpu()?);
            sort.prepare(keys.len())?;
            call.submit(|encoder| {
                encoder.copy_buffer_to_buffer(keys.buffer(), 0, sorted.buffer(), 0, None);
                sort.record(encoder, &sorted)
            })
        })
    })
}

/// Positions are `i64` on the host, and `u32` on the GPU.
#[pyfunction]
pub fn argsort(
    py: Python<'_>,
    keys: Input<'_>,
    lines: [usize; 3],
    descending: bool,
    mut positions: Output<'_>,
) -> PyResult<()> {
    let (keys, positions) = (keys.view()?, positions.view_mut()?);
    call(py, |call| {
        with_type!(keys.code, K => {
            let sort = Argsort::<K>::new(&call.gpu).along(shape(lines)).cancel_when(call.interrupted());
            let sort = if descending { sort.descending() } else { sort };
            if !keys.is_on_gpu() {
                return Ok(sort.run_into_as::<i64>(keys.host()?, positions.host()?)?);
            }
            let (keys, positions) = (keys.gpu()?, positions.gpu()?);
            sort.prepare(keys.len())?;
            call.submit(|encoder| sort.record(encoder, &keys, &positions))
        })
    })
}

#[pyfunction]
pub fn rank(
    py: Python<'_>,
    keys: Input<'_>,
    lines: [usize; 3],
    method: &str,
    mut ranks: Output<'_>,
) -> PyResult<()> {
    let (keys, ranks) = (keys.view()?, ranks.view_mut()?);
    let methods = [
        ("average", Ties::Average),
        ("min", Ties::Min),
        ("max", Ties::Max),
        ("dense", Ties::Dense),
        ("ordinal", Ties::Ordinal),
    ];
    let ties = chosen("method", method, &methods)?;
    call(py, |call| {
        with_type!(keys.code, K => {
            let rank = Rank::<K>::new(&call.gpu).along(shape(lines)).ties(ties);
            Ok(rank.cancel_when(call.interrupted()).run_into(keys.host()?, ranks.host()?)?)
        })
    })
}

#[pyfunction]
pub fn top_k(
    py: Python<'_>,
    keys: Input<'_>,
    lines: [usize; 3],
    k: usize,
    largest: bool,
    mut values: Output<'_>,
    mut positions: Output<'_>,
) -> PyResult<()> {
    let (keys, values, positions) = (keys.view()?, values.view_mut()?, positions.view_mut()?);
    call(py, |call| {
        with_type!(keys.code, K => {
            let top = TopK::<K>::new(&call.gpu, k).along(shape(lines)).cancel_when(call.interrupted());
            let top = if largest { top } else { top.smallest() };
            if !keys.is_on_gpu() {
                return Ok(top.run_into(keys.host()?, values.host()?, positions.host()?)?);
            }
            let (keys, values, positions) = (keys.gpu()?, values.gpu()?, positions.gpu()?);
            top.prepare(keys.len())?;
            call.submit(|encoder| top.record(encoder, &keys, &values, &positions))
        })
    })
}
