//! What `index-sum` and `segments` share: a reduction of values of any type, at their own width.

use anyhow::Result;
use clap::builder::ArgPredicate::IsPresent;
use rankfold::sum::{Count, Gives, Max, Mean, Min, Sum};
use rankfold::{Rounded, Value};

use super::earlier::{lasting, notice_narrow_ends, restored};
use super::groups::{By, Groups};
use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar};
use crate::device::Device;
use crate::formats::Origin;
use crate::input::Input;
use crate::integers::{self, Whole};
use crate::output::Output;
use crate::terminal;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Op {
    /// Exact and rounded once
    #[default]
    Sum,
    /// Exact and rounded once; NaN where there is nothing
    Mean,
    /// The least value
    Min,
    /// The greatest value
    Max,
    /// How many values there are
    Count,
}

#[derive(clap::Args)]
pub struct ReductionFlags {
    /// What to compute for each bin or segment
    #[arg(long, value_enum, default_value_t)]
    pub op: Op,
    /// Leave out values that are NaN or empty, rather than give NaN [default with --mask]
    #[arg(long, default_value_if("mask", IsPresent, "true"))]
    pub skip_missing: bool,
}

struct Reduction<'a> {
    op: Op,
    groups: Groups<'a>,
    values: Array,
    /// The widest kind among the files.
    kind: Kind,
    /// The float type of their width.
    own: Dtype,
    is_text: bool,
    /// The user's `--dtype`. If that is a 64-bit integer, an empty minimum or maximum is its end.
    asked: Option<Dtype>,
}

impl ReductionFlags {
    /// The shape of a row of results, for such a row of values.
    pub fn row<'a>(&self, of_values: &'a [usize]) -> &'a [usize] {
        if self.op == Op::Count && !self.skip_missing { &[] } else { of_values }
    }

    /// What results inherit, for which the first `combined` axes of the values become one.
    pub fn origin(&self, values: &Input, combined: usize) -> Origin {
        let mut origin =
            if self.op == Op::Count { values.origin.without_unit() } else { values.origin.clone() };
        (0..combined).for_each(|done| origin.remove_axis(0, values.array.shape.len() - done));
        origin
    }

    /// Results of this shape, for which `output` is readied. The rows of `earlier` follow those of
    /// `values`, and `by` must name them too, except that they are added to a count.
    pub fn compute(
        &self,
        by: By,
        (values, earlier): (Input, Option<Input>),
        (output, shape): (&mut Output, &[usize]),
    ) -> Result<Array> {
        let (op, skip_missing, origin) = (self.op, self.skip_missing, values.origin.clone());
        let inputs = || [&values].into_iter().chain(&earlier);
        let dtypes = || inputs().map(|input| input.array.data.dtype());
        let kind = dtypes().map(Dtype::kind).fold(Kind::Unsigned, Kind::max);
        let own = dtypes().map(Dtype::mean).find(|&own| own == Dtype::F64).unwrap_or(Dtype::F32);
        let may_be_whole =
            inputs().all(|input| input.origin.is_text() || input.array.data.kind() != Kind::Float);
        let groups = Groups { device: Device::open()?, by, shape, skip_missing };
        let values = values.into_marked();
        if op == Op::Count {
            let counts = count(&groups, &values, earlier)?;
            output.widen(Dtype::U32, &counts, &origin);
            return Ok(Array { shape: shape.into(), ..counts });
        }

        let has_missing = values.data.has_nan();
        let lasting = Vec::from_iter(earlier.iter().flat_map(|bins| lasting(op, &bins.array)));
        earlier.iter().for_each(|bins| notice_narrow_ends(op, bins, &values));
        let values = earlier.into_iter().fold(values, |all, more| all.join(more.array));
        let whole = may_be_whole.then(|| Whole::of(&values)).flatten();
        let asked = output.dtype();
        let reduction =
            Reduction { op, groups, values, kind, own, is_text: origin.is_text(), asked };
        let usual = Dtype::number(kind, 4).unwrap_or(Dtype::F32);
        let results = match (op, whole) {
            (Op::Mean, _) | (Op::Sum, None) => {
                output.round_once(own, &origin, |asked| reduction.rounded(asked, whole))?
            }
            (_, Some(whole)) => reduction.of_integers(op, whole)?,
            (_, None) => reduction.rounded(own, None)?,
        };
        let results = restored(results, &lasting);
        let are_integers =
            || kind != Kind::Float || whole.and(reduction.values.first_long()).is_some();
        match (op, whole) {
            (Op::Sum, Some(_)) => output.widen(usual, &results, &origin),
            (Op::Min | Op::Max, _) if are_integers() => output.widen(usual, &results, &origin),
            _ => output.store_as(Dtype::F32, &origin),
        }
        reduction.explain(&results.data, has_missing);
        Ok(Array { shape: shape.into(), ..results })
    }
}

fn count(groups: &Groups, values: &Array, earlier: Option<Input>) -> Result<Array> {
    let counts = match groups.skip_missing {
        true => groups.reduce::<f32, Count, u32>(&values.values(), 0)?,
        false => groups.count()?,
    };
    let Some(earlier) = earlier else { return Ok(Array::new([counts.len()], counts)) };
    let earlier = earlier.into_integers::<u64>()?;
    let total = |at: usize| Exact::Integer(i128::from(earlier[at]) + i128::from(counts[at]));
    Ok(Array::of_numbers(counts.len(), total))
}

impl Reduction<'_> {
    /// The results as [`Output::round_once`] wants them.
    fn rounded(&self, asked: Dtype, whole: Option<Whole>) -> Result<Array> {
        if let Some(whole) = whole
            && (asked.kind() != Kind::Float || self.values.first_long().is_some())
        {
            // The library's means are floats, and its integers have no gaps.
            let totals = Vec::from_iter(self.of_integers(Op::Sum, whole)?.exact());
            let counts = self.groups.reduce::<f32, Count, u32>(&self.values.values(), 0)?;
            let ratio = |at: usize| Some((totals[at].whole()?, counts[at]));
            return Ok(integers::means(totals.len(), asked, ratio));
        }
        self.values.notice_lost_digits();
        let data = match (self.own, asked) {
            (Dtype::F32, Dtype::F32) => Data::F32(self.of_floats::<f32, _>(self.op)?),
            (Dtype::F32, _) => Data::F64(self.of_floats::<f32, _>(self.op)?),
            (_, Dtype::F32) => Data::F32(self.of_floats::<f64, _>(self.op)?),
            _ => Data::F64(self.of_floats::<f64, _>(self.op)?),
        };
        Ok(Array::new([data.len()], data))
    }

    fn of_floats<T: Value + Scalar, O: Rounded<T> + Scalar>(&self, op: Op) -> Result<Vec<O>>
    where
        Sum: Gives<T, O>,
        Mean: Gives<T, O>,
        Min: Gives<T, O>,
        Max: Gives<T, O>,
    {
        let (groups, values) = (&self.groups, &self.values.values::<T>());
        let float = |value| O::nearest(Exact::Float(value));
        match op {
            Op::Mean => groups.reduce::<T, Mean, O>(values, float(f64::NAN)),
            Op::Min => groups.reduce::<T, Min, O>(values, float(f64::INFINITY)),
            Op::Max => groups.reduce::<T, Max, O>(values, float(f64::NEG_INFINITY)),
            Op::Sum | Op::Count => groups.reduce::<T, Sum, O>(values, float(0.0)),
        }
    }

    /// Exact sums, minima or maxima.
    fn of_integers(&self, op: Op, whole: Whole) -> Result<Array> {
        let is_asked = |wide| self.asked == Some(wide) && whole.fits(wide);
        let exact = match self.kind {
            _ if is_asked(Dtype::I64) => self.wrapping::<i64>(op, whole),
            _ if is_asked(Dtype::U64) => self.wrapping::<u64>(op, whole),
            Kind::Unsigned if whole.fits(Dtype::U32) => self.wrapping::<u32>(op, whole),
            Kind::Signed | Kind::Float if whole.fits(Dtype::I32) => self.wrapping::<i32>(op, whole),
            Kind::Signed | Kind::Float if whole.fits(Dtype::I64) => self.wrapping::<i64>(op, whole),
            _ => self.wrapping::<u64>(op, whole),
        }?;
        let may_wrap = whole.magnitude() * self.values.data.len() as i128 > i64::MAX.into();
        let may_be_no_integer = if op == Op::Sum { may_wrap } else { self.is_text };
        if !(whole.has_gaps || may_be_no_integer) {
            return Ok(exact);
        }
        // Floats tell which results are NaN or infinite, and how often a total has wrapped.
        let rough = self.of_floats::<f64, f64>(op)?;
        let low_bits = exact.values::<u64>();
        Ok(Array::of_numbers(rough.len(), |at| match rough[at].exact().whole() {
            Some(near) => {
                Exact::Integer(near + i128::from(low_bits[at].wrapping_sub(near as u64) as i64))
            }
            None => Exact::Float(rough[at]),
        }))
    }

    fn wrapping<T: Value<Sum: Scalar> + Rounded<T> + Scalar>(
        &self,
        op: Op,
        whole: Whole,
    ) -> Result<Array>
    where
        Sum: Gives<T, T::Sum>,
        Min: Gives<T, T>,
        Max: Gives<T, T>,
    {
        let empty = T::nearest(Exact::Float(match op {
            Op::Min => f64::INFINITY,
            Op::Max => f64::NEG_INFINITY,
            _ => 0.0,
        }));
        let mut values = self.values.values::<T>();
        if whole.has_gaps {
            let pairs = values.to_mut().iter_mut().zip(self.values.exact());
            pairs.filter(|(_, read)| read.is_nan()).for_each(|(value, _)| *value = empty);
        }
        let data: Data = match op {
            Op::Min => self.groups.reduce::<T, Min, T>(&values, empty)?.into(),
            Op::Max => self.groups.reduce::<T, Max, T>(&values, empty)?.into(),
            _ => self.groups.reduce::<T, Sum, T::Sum>(&values, Default::default())?.into(),
        };
        Ok(Array::new([data.len()], data))
    }

    /// Says why some results are not finite.
    fn explain(&self, results: &Data, has_missing: bool) {
        let values = &self.values.data;
        if !self.groups.skip_missing && results.has_nan() && has_missing {
            terminal::notice(format_args!(
                "results are NaN where a value is missing; --skip-missing uses the values that are present"
            ));
        }
        let is_widest_sum = self.op == Op::Sum && results.dtype() == Dtype::F64;
        if is_widest_sum && results.has_infinity() && !values.has_infinity() {
            terminal::notice(format_args!(
                "some totals are too large for f64, or any --dtype, and are infinite"
            ));
        }
    }
}
