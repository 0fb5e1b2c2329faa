//! Robust statistics of stacks, windows and groups.

use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rankfold::{Center, Clip, Edge, Measure, QuantileMethod, Spread, Trim};
use rankfold::{FilterOf, GroupStatisticOf, Rounded, StackOf, Value};

use crate::arrays::{Input, Output, View, ViewMut, misfit, scalar};
use crate::failure::{Outcome, chosen};
use crate::gpu::{Call, call};
use crate::order::shape;
use crate::sums::with_index_type;

#[pyclass(frozen, from_py_object, module = "rankfold._native")]
#[derive(Clone, Copy)]
pub struct Statistic(rankfold::Statistic);

#[pymethods]
impl Statistic {
    #[staticmethod]
    fn median() -> Self {
        Self(rankfold::Statistic::Median)
    }

    #[staticmethod]
    fn mad() -> Self {
        Self(rankfold::Statistic::Mad)
    }

    #[staticmethod]
    fn quantile(q: f64, method: &str) -> PyResult<Self> {
        let methods = [
            ("linear", QuantileMethod::Linear),
            ("lower", QuantileMethod::Lower),
            ("higher", QuantileMethod::Higher),
            ("nearest", QuantileMethod::Nearest),
            ("midpoint", QuantileMethod::Midpoint),
        ];
        Ok(Self(rankfold::Statistic::Quantile(q, chosen("method", method, &methods)?)))
    }

    #[staticmethod]
    fn trim_fractions(low: f64, high: f64) -> Self {
        Self(Trim::fractions(low, high).into())
    }

    #[staticmethod]
    fn trim_counts(low: usize, high: usize) -> Self {
        Self(Trim::counts(low, high).into())
    }

    #[staticmethod]
    fn clip(
        low: f64,
        high: f64,
        center: &str,
        spread: &str,
        rounds: usize,
        floor: f64,
    ) -> PyResult<Self> {
        let center =
            chosen("cenfunc", center, &[("median", Center::Median), ("mean", Center::Mean)])?;
        let spread = chosen("stdfunc", spread, &[("std", Spread::Std), ("mad_std", Spread::Mad)])?;
        Ok(Self(
            Clip::sigmas(low, high)
                .around(center)
                .spread(spread)
                .rounds(rounds)
                .floor(floor)
                .into(),
        ))
    }

    fn fewest_to_reject(&self) -> usize {
        if let rankfold::Statistic::ClippedMean(clip) = self.0 {
            clip.fewest_to_reject()
        } else {
            0
        }
    }
}

/// What every set of samples is asked for, and the arrays.
#[derive(FromPyObject)]
pub struct Request<'py> {
    statistic: Statistic,
    min_count: Option<usize>,
    missing: Option<PyBackedBytes>,
    measures: Vec<String>,
    samples: Input<'py>,
    mask: Option<Input<'py>>,
    results: Output<'py>,
    counts: Option<Output<'py>>,
}

/// A [`Request`] that can be used without the GIL.
struct Asked<'a> {
    statistic: rankfold::Statistic,
    min_count: Option<usize>,
    missing: Option<&'a [u8]>,
    measures: Vec<Measure>,
    samples: View<'a>,
    mask: Option<&'a [bool]>,
    results: ViewMut<'a>,
    counts: Option<ViewMut<'a>>,
}

impl Request<'_> {
    fn asked(&mut self) -> Outcome<Asked<'_>> {
        let measures = [
            ("statistic", Measure::Statistic),
            ("median", Measure::Median),
            ("deviation", Measure::Deviation),
        ];
        let measures = self.measures.iter().map(|name| chosen("a measure", name, &measures));
        let mask = self.mask.as_ref().map(Input::view).transpose()?;
        let mask =
            mask.map(|mask| bytemuck::checked::try_cast_slice(mask.host::<u8>()?).map_err(misfit));
        Ok(Asked {
            statistic: self.statistic.0,
            min_count: self.min_count,
            missing: self.missing.as_deref(),
            measures: measures.collect::<Outcome<_>>()?,
            samples: self.samples.view()?,
            mask: mask.transpose()?,
            results: self.results.view_mut()?,
            counts: self.counts.as_mut().map(Output::view_mut).transpose()?,
        })
    }
}

/// Runs a function that is generic in the types of the samples and of the results.
macro_rules! typed {
    ($asked:ident, $run:ident($($argument:expr),*)) => {
        with_type!($asked.samples.code, T => match $asked.results.code {
            "f4" => $run::<T, f32>($asked, $($argument),*),
            "f8" => $run::<T, f64>($asked, $($argument),*),
            _ => $run::<T, T>($asked, $($argument),*),
        })
    };
}

/// Gives an operation the options that all of them have.
macro_rules! configured {
    ($operation:expr, $asked:ident, $call:ident) => {{
        let mut operation = $operation.cancel_when($call.interrupted());
        if let Some(min_count) = $asked.min_count {
            operation = operation.min_count(min_count);
        }
        if let Some(missing) = $asked.missing {
            operation = operation.missing(scalar(missing)?);
        }
        operation
    }};
}

/// Runs an operation on stacks or windows, wherever the arrays are.
macro_rules! run_on_array {
    ($operation:ident, $asked:ident, $dimensions:expr) => {{
        let Asked { samples, mask, results, counts, .. } = $asked;
        if samples.is_on_gpu() {
            let counts = counts.map(|counts| counts.gpu()).transpose()?;
            $operation.run_on_gpu(
                &samples.gpu()?,
                $dimensions,
                &results.gpu()?,
                counts.as_ref(),
            )?;
        } else {
            let (samples, results) = (samples.host()?, results.host()?);
            let counts = counts.map(ViewMut::host).transpose()?;
            match mask {
                Some(mask) => {
                    $operation.masked().run_into(samples, mask, $dimensions, results, counts)?
                }
                None => $operation.run_into(samples, $dimensions, results, counts)?,
            }
        }
        Ok(())
    }};
}

/// The scale and the offset are the bytes of the type in which the samples are scaled.
#[derive(FromPyObject)]
pub struct EachFrame {
    scale: Option<PyBackedBytes>,
    offset: Option<PyBackedBytes>,
    weights: Option<PyBackedBytes>,
}

#[pyfunction]
pub fn stacks(
    py: Python<'_>,
    mut request: Request<'_>,
    lines: [usize; 3],
    each_frame: EachFrame,
) -> PyResult<()> {
    fn run<T: Value, O: Rounded<T>>(
        asked: Asked<'_>,
        call: &Call,
        lines: [usize; 3],
        each_frame: &EachFrame,
    ) -> Outcome {
        let stack = StackOf::<T, O>::new(&call.gpu, asked.statistic).measures(&asked.measures);
        let mut stack = configured!(stack, asked, call);
        if let Some(scale) = &each_frame.scale {
            stack = stack.scale(&pod_collect_to_vec::<u8, _>(scale));
        }
        if let Some(offset) = &each_frame.offset {
            stack = stack.offset(&pod_collect_to_vec::<u8, _>(offset));
        }
        if let Some(weights) = &each_frame.weights {
            stack = stack.weights(&pod_collect_to_vec::<u8, _>(weights));
        }
        run_on_array!(stack, asked, shape(lines))
    }
    let asked = request.asked()?;
    call(py, |call| typed!(asked, run(call, lines, &each_frame)))
}

#[derive(FromPyObject)]
pub struct Window {
    sides: Vec<usize>,
    origins: Vec<isize>,
    footprint: Option<Vec<bool>>,
    mode: String,
    /// Without one, the mode `constant` has missing samples.
    constant: Option<PyBackedBytes>,
}

#[pyfunction]
pub fn windows(
    py: Python<'_>,
    mut request: Request<'_>,
    dimensions: Vec<usize>,
    window: Window,
) -> PyResult<()> {
    fn run<T: Value, O: Rounded<T>>(
        asked: Asked<'_>,
        call: &Call,
        dimensions: &[usize],
        window: &Window,
    ) -> Outcome {
        let edges = [
            ("reflect", Edge::Symmetric),
            ("mirror", Edge::Mirror),
            ("nearest", Edge::Nearest),
            ("wrap", Edge::Wrap),
            ("constant", Edge::Missing),
        ];
        let filter = FilterOf::<T, O>::new(&call.gpu, &window.sides, asked.statistic);
        let filter = filter.origin(&window.origins).edge(chosen("mode", &window.mode, &edges)?);
        let mut filter = configured!(filter, asked, call);
        if let Some(cells) = &window.footprint {
            filter = filter.footprint(cells);
        }
        if let Some(constant) = &window.constant {
            filter = filter.constant(scalar(constant)?);
        }
        run_on_array!(filter, asked, dimensions)
    }
    let asked = request.asked()?;
    call(py, |call| typed!(asked, run(call, &dimensions, &window)))
}

#[pyfunction]
pub fn groups(
    py: Python<'_>,
    mut request: Request<'_>,
    indices: Input<'_>,
    groups: usize,
) -> PyResult<()> {
    fn run<T: Value, O: Rounded<T>>(
        asked: Asked<'_>,
        call: &Call,
        indices: View<'_>,
        groups: usize,
    ) -> Outcome {
        let by_group = GroupStatisticOf::<T, O>::new(&call.gpu, asked.statistic).skip_bad();
        let by_group = configured!(by_group, asked, call);
        let Asked { samples, results, counts, .. } = asked;
        if !samples.is_on_gpu() {
            let (samples, results) = (samples.host()?, results.host()?);
            let counts = counts.map(ViewMut::host).transpose()?;
            return with_index_type!(indices, I => Ok(by_group.run_into(groups, indices.host::<I>()?, samples, results, counts)?));
        }
        let (indices, samples, results) = (indices.gpu()?, samples.gpu()?, results.gpu()?);
        let counts = counts.map(|counts| counts.gpu()).transpose()?;
        by_group.prepare(samples.len(), groups)?;
        call.submit(|encoder| {
            by_group.record(encoder, groups, &indices, &samples, &results, counts.as_ref())
        })
    }
    let (asked, indices) = (request.asked()?, indices.view()?);
    call(py, |call| typed!(asked, run(call, indices, groups)))
}
