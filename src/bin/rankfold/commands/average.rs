//! Runs a trimmed statistic on samples of any type, for the type in which it will be stored.

use anyhow::{Result, ensure};
use rankfold::{Rounded, Statistic, Value};

use super::statistic::StatisticFlags;
use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar, zeros};
use crate::device::Device;
use crate::input::Input;
use crate::integers::{self, Levels, Whole};
use crate::output::Output;

/// A type that the library takes, and in whose mean it can scale.
pub trait Sample: Value<Mean: Scalar> + Scalar {}

impl<T: Value<Mean: Scalar> + Scalar> Sample for T {}

/// How a command gathers the samples of each result.
pub trait Operation {
    fn run<T: Sample, O: Rounded<T>>(&self, call: Call<T, O>) -> Result<()>;

    /// The sample past the edges.
    fn constant(&self) -> Option<Exact> {
        None
    }

    /// Whether samples are changed, and so become floats, before they are ranked.
    fn is_scaled(&self) -> bool {
        false
    }
}

pub struct Call<'a, T, O> {
    pub device: &'a Device,
    pub statistic: Statistic,
    pub min_count: Option<usize>,
    pub samples: &'a [T],
    pub constant: Option<T>,
    pub results: &'a mut [O],
    pub counts: Option<&'a mut [u32]>,
}

pub struct Average<'a, P> {
    pub device: &'a Device,
    pub flags: &'a StatisticFlags,
    pub operation: &'a P,
    /// Of the results.
    pub len: usize,
    /// Those of the last run, if they are wanted.
    pub counts: Option<Vec<u32>>,
}

/// All of a command that has one input and one result, of this shape.
pub fn write_average(
    operation: &impl Operation,
    flags: &StatisticFlags,
    Input { array: samples, origin, .. }: &Input,
    reaches_past_edges: bool,
    (mut output, shape): (Output, Vec<usize>),
) -> Result<()> {
    let len = shape.iter().fold(1, |len: usize, &side| len.saturating_mul(side));
    let mut average = Average { device: &Device::open()?, flags, operation, len, counts: None };
    let own = samples.data.dtype().mean();
    if let Some(constant) = operation.constant() {
        let is_finite = |dtype: Dtype| f64::nearest(dtype.nearest(constant)).is_finite();
        ensure!(
            is_finite(own) || !is_finite(Dtype::F64),
            "the edge's constant {constant} is too large for f32"
        );
    }
    let results = output.round_once(own, origin, |asked| average.of(samples, asked))?;
    flags.explain_nan(&results.data, || reaches_past_edges || samples.data.has_nan());
    output.write(Array { shape, ..results }, origin)
}

impl<P: Operation> Average<'_, P> {
    /// The results along one axis, as [`Output::round_once`] wants them.
    pub fn of(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        if let Some(results) = self.of_whole_numbers(samples, asked)? {
            return Ok(results);
        }
        samples.notice_lost_digits();
        match samples.data.dtype() {
            Dtype::U8 => self.floats::<u8>(samples, asked),
            Dtype::U16 => self.floats::<u16>(samples, asked),
            Dtype::I16 => self.floats::<i16>(samples, asked),
            other if other.mean() == Dtype::F32 => self.floats::<f32>(samples, asked),
            _ => self.floats::<f64>(samples, asked),
        }
    }

    /// `None` where floats do as well, or integers cannot.
    fn of_whole_numbers(&mut self, samples: &Array, asked: Dtype) -> Result<Option<Array>> {
        let floats_do = asked.kind() == Kind::Float && samples.first_long().is_none();
        if floats_do || self.operation.is_scaled() {
            return Ok(None);
        }
        let constant = self.operation.constant().unwrap_or(Exact::Integer(0));
        let Some(whole) = Whole::of(samples).and_then(|whole| whole.with(constant)) else {
            return Ok(None);
        };
        Ok(Some(match (samples.data.dtype(), asked) {
            // Too narrow to lose a digit in `f64`.
            (Dtype::F16 | Dtype::F32, _) => return Ok(None),
            _ if whole.has_gaps => return self.with_gaps(samples, asked),
            (Dtype::U8, Dtype::U8) => self.integers::<u8>(samples),
            (Dtype::U16, Dtype::U16) => self.integers::<u16>(samples),
            _ if whole.fits(Dtype::I64) => self.long::<i64>(samples, asked),
            _ => self.long::<u64>(samples, asked),
        }?))
    }

    fn floats<T: Sample>(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        let (samples, constant) = (samples.values::<T>(), self.operation.constant());
        let data = match asked {
            Dtype::F32 => Data::F32(self.run(&samples, constant)?),
            _ => Data::F64(self.run(&samples, constant)?),
        };
        Ok(Array::new([self.len], data))
    }

    fn integers<T: Sample + Rounded<T>>(&mut self, samples: &Array) -> Result<Array> {
        self.count()?;
        let results: Vec<T> = self.run(&samples.values::<T>(), self.operation.constant())?;
        Ok(with_nan(Array::new([self.len], results), self.counts.as_deref().unwrap_or_default()))
    }

    /// A result that is too long for the fractions of `f64` also gets all its digits.
    fn long<T: Sample + Rounded<T>>(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        if asked.kind() != Kind::Float {
            return self.integers::<T>(samples);
        }
        let mut results = self.floats::<T>(samples, asked)?;
        if asked != Dtype::F32 {
            results.integers = self.integers::<T>(samples)?.into_f64().integers;
        }
        Ok(results)
    }

    /// Only floats can be missing. So the steps from each level to the next are cut into digits, and
    /// each digit's running total stands in for the samples. It keeps their order, so the same ones
    /// are trimmed, and is so small that a mean gives back its exact total.
    fn with_gaps(&mut self, samples: &Array, asked: Dtype) -> Result<Option<Array>> {
        let (constant, statistic) = (self.operation.constant(), self.flags.statistic());
        let levels = Levels::of(samples.exact().chain(constant));
        let most_kept = samples.data.len().max(u16::MAX.into());
        let bits = 49u32.saturating_sub(levels.0.len().max(1).ilog2() + most_kept.ilog2());
        // Clipping depends on more than the order.
        if bits == 0 || matches!(statistic, Statistic::SigmaClippedMean { .. }) {
            return Ok(None);
        }
        let lowest = levels.0.first().copied().unwrap_or(0);
        let steps = Vec::from_iter(levels.0.windows(2).map(|pair| pair[1] - pair[0]));
        let highest_bit = steps.iter().max().map_or(0, |step| step.ilog2());
        let divisor = |count| if statistic == Statistic::Median && count > 0 { 2 } else { count };

        self.count()?;
        let mut totals = zeros::<i128>(self.len)?;
        for shift in (0..=highest_bit).step_by(bits as usize) {
            let mut heights = vec![0.0];
            for (at, step) in steps.iter().enumerate() {
                heights.push(heights[at] + ((step >> shift) % (1 << bits)) as f64);
            }
            let height = |number| levels.position(number).map_or(f64::NAN, |at| heights[at]);
            let stand_ins = Vec::from_iter(samples.exact().map(height));
            let means: Vec<f64> = self.run(&stand_ins, constant.map(height).map(Exact::Float))?;
            let counted = means.iter().zip(self.counts.iter().flatten());
            for (total, (mean, &count)) in totals.iter_mut().zip(counted) {
                *total += ((mean * f64::from(divisor(count))).round() as i128) << shift;
            }
        }
        Ok(Some(integers::means(self.len, asked, |at| {
            let divisor = divisor(self.counts.as_ref()?[at]);
            Some((totals[at] + lowest * i128::from(divisor), divisor))
        })))
    }

    fn count(&mut self) -> Result<()> {
        self.counts = Some(zeros(self.len)?);
        Ok(())
    }

    fn run<T: Sample, O: Rounded<T>>(
        &mut self,
        samples: &[T],
        constant: Option<Exact>,
    ) -> Result<Vec<O>> {
        let mut results = zeros(self.len)?;
        // The library refuses an edge whose constant is left out here.
        let constant = constant.filter(|value| T::KIND == Kind::Float || value.fits(T::DTYPE));
        self.operation.run(Call {
            device: self.device,
            statistic: self.flags.statistic(),
            min_count: self.flags.min_count,
            samples,
            constant: constant.map(T::nearest),
            results: &mut results,
            counts: self.counts.as_deref_mut(),
        })?;
        Ok(results)
    }
}

/// Integer results are 0 where their count is.
fn with_nan(results: Array, counts: &[u32]) -> Array {
    if !counts.contains(&0) {
        return results;
    }
    let results = results.into_f64();
    let marked = |(result, &count)| if count == 0 { f64::NAN } else { result };
    let floats = results.data.cast().into_iter().zip(counts).map(marked);
    Array { data: Data::F64(floats.collect()), ..results }
}
