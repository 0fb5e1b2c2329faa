//! Runs a statistic on samples of any type, for the type in which it will be stored.

use anyhow::{Result, ensure};
use rankfold::{Rounded, Statistic, Value};

use super::statistic::StatisticFlags;
use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar, zeros};
use crate::device::Device;
use crate::input::Input;
use crate::integers::{Whole, notice_lost_digits};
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
    pub missing: Option<T>,
    pub mask: Option<&'a [bool]>,
    pub constant: Option<T>,
    /// Whether the results are followed by the deviation of each.
    pub has_deviations: bool,
    pub results: &'a mut [O],
    pub counts: Option<&'a mut [u32]>,
}

/// Runs a builder of the library on the samples of a [`Call`], which have this shape.
macro_rules! run_call {
    ($operation:expr, $call:ident, $shape:expr) => {{
        let operation = $operation
            .with_some($call.min_count, |operation, least| operation.min_count(least))
            .with_some($call.missing, |operation, value| operation.missing(value));
        let Call { samples, results, counts, .. } = $call;
        match $call.mask {
            Some(mask) => operation.masked().run_into(samples, mask, $shape, results, counts),
            None => operation.run_into(samples, $shape, results, counts),
        }
    }};
}
pub(super) use run_call;

pub struct Average<'a, P> {
    pub device: &'a Device,
    pub flags: &'a StatisticFlags,
    pub operation: &'a P,
    /// As [`Input::missing`].
    pub missing: Option<Exact>,
    /// Of the results.
    pub len: usize,
    /// Those of the last run, if they are wanted.
    pub counts: Option<Vec<u32>>,
    /// Likewise. They are floats, whatever the results are.
    pub deviations: Option<Data>,
}

/// All of a command that has one input and one result, of this shape.
pub fn write_average(
    operation: &impl Operation,
    flags: &StatisticFlags,
    &Input { array: ref samples, ref origin, missing, .. }: &Input,
    reaches_past_edges: bool,
    (mut output, shape): (Output, Vec<usize>),
) -> Result<()> {
    let len = shape.iter().fold(1, |len: usize, &side| len.saturating_mul(side));
    let (device, counts, deviations) = (&Device::open()?, None, None);
    let mut average = Average { device, flags, operation, missing, len, counts, deviations };
    let own = samples.data.dtype().mean();
    if let Some(constant) = operation.constant() {
        let is_finite = |dtype: Dtype| f64::nearest(dtype.nearest(constant)).is_finite();
        ensure!(
            is_finite(own) || !is_finite(Dtype::F64),
            "the edge's constant {constant} is too large for f32"
        );
    }
    let results = output.round_once(own, origin, |asked| average.of(samples, asked))?;
    flags.explain_nan(&results.data, || reaches_past_edges || samples.has_gaps(missing));
    output.write(Array { shape, ..results }, origin)
}

impl<P: Operation> Average<'_, P> {
    /// The results along one axis, as [`Output::round_once`] wants them.
    pub fn of(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        if let Some(results) = self.of_whole_numbers(samples, asked)? {
            return Ok(results);
        }
        if samples.first_long().is_some() {
            notice_lost_digits(samples.exact().filter(|&sample| Some(sample) != self.missing));
        }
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
            (Dtype::U8, Dtype::U8) => self.only_integers::<u8>(samples),
            (Dtype::U16, Dtype::U16) => self.only_integers::<u16>(samples),
            _ if whole.fits(Dtype::I64) => self.long::<i64>(samples, asked),
            _ => self.long::<u64>(samples, asked),
        }?))
    }

    fn floats<T: Sample>(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        let data = match asked {
            Dtype::F32 => Data::F32(self.run::<T, _>(samples)?),
            _ => Data::F64(self.run::<T, _>(samples)?),
        };
        Ok(Array::new([self.len], data))
    }

    fn integers<T: Sample + Rounded<T>>(&mut self, samples: &Array) -> Result<Array> {
        self.counts = Some(zeros(self.len)?);
        let results = self.run::<T, T>(samples)?;
        Ok(with_nan(Array::new([self.len], results), self.counts.as_deref().unwrap_or_default()))
    }

    /// Deviations would lose their fractions beside integer results, so they take a run of their own.
    fn only_integers<T: Sample + Rounded<T>>(&mut self, samples: &Array) -> Result<Array> {
        if self.deviations.is_some() {
            self.floats::<T>(samples, samples.data.dtype().mean())?;
        }
        self.integers::<T>(samples)
    }

    /// A result that is too long for the fractions of `f64` also gets all its digits.
    fn long<T: Sample + Rounded<T>>(&mut self, samples: &Array, asked: Dtype) -> Result<Array> {
        if asked.kind() != Kind::Float {
            return self.only_integers::<T>(samples);
        }
        let mut results = self.floats::<T>(samples, asked)?;
        if asked != Dtype::F32 {
            results.integers = self.integers::<T>(samples)?.into_f64().integers;
        }
        Ok(results)
    }

    fn run<T: Sample, O: Rounded<T> + Scalar>(&mut self, samples: &Array) -> Result<Vec<O>> {
        let has_deviations = self.deviations.is_some() && O::KIND == Kind::Float;
        let mut results = zeros(self.len.saturating_mul(1 + usize::from(has_deviations)))?;
        // As `T`, the gaps could not be told from other samples.
        let needs_mask = match T::KIND {
            Kind::Float => self.missing.is_some_and(Exact::is_long),
            _ => samples.data.has_nan(),
        };
        let mask = needs_mask.then(|| samples.gaps(self.missing));
        let missing = self.missing.filter(|value| !needs_mask && value.fits(T::DTYPE));
        // The library refuses an edge whose constant is left out here.
        let is_held = |value: &Exact| T::KIND == Kind::Float || value.fits(T::DTYPE);
        self.operation.run(Call {
            device: self.device,
            statistic: self.flags.statistic(),
            min_count: self.flags.min_count,
            samples: &samples.values::<T>(),
            missing: missing.map(T::nearest),
            mask: mask.as_deref(),
            constant: self.operation.constant().filter(is_held).map(T::nearest),
            has_deviations,
            results: &mut results,
            counts: self.counts.as_deref_mut(),
        })?;
        if has_deviations {
            self.deviations = Some(results.split_off(self.len).into());
        }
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
