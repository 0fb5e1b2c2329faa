//! A reduction and its types, as plain data.

use std::ops::Range;

use crate::element::Format;
use crate::plan::{Dispatch, Region};
use crate::shader::codes::{Op, Total};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sum) struct Reducer {
    pub op: Op,
    /// `None` for a count that takes no values.
    pub value: Option<Format>,
    pub result: Format,
    pub skips_nan: bool,
    /// If results are overwritten, not joined: the raw result of nothing.
    pub empty: Option<u64>,
}

impl Reducer {
    /// One that joins its results where it can.
    pub(in crate::sum) fn new(op: Op, value: Option<Format>, result: Format) -> Self {
        let joining = Self { op, value, result, skips_nan: false, empty: None };
        match op {
            Op::Mean | Op::ArgMin | Op::ArgMax => joining.overwriting(),
            Op::Sum | Op::Count | Op::Min | Op::Max => joining,
        }
    }

    pub(in crate::sum) fn overwriting(self) -> Self {
        Self { empty: self.empty.or(Some(self.identity())), ..self }
    }

    /// One whose cells hold all that partial totals need.
    pub(in crate::sum) fn unrounded(self) -> Self {
        Self { skips_nan: self.skips_nan, ..Self::new(Op::Mean, self.value, Format::F64) }
    }

    fn identity(self) -> u64 {
        let [least, greatest] = self.result.ends();
        match self.op {
            Op::Sum | Op::Count => 0,
            Op::Mean => self.result.nan(),
            Op::Max => least,
            Op::Min | Op::ArgMin | Op::ArgMax => greatest,
        }
    }

    pub(in crate::sum) fn joins(self) -> bool {
        self.empty.is_none()
    }

    pub(in crate::sum) fn takes_values(self) -> bool {
        self.value.is_some()
    }

    pub(in crate::sum) fn value_bytes(self) -> usize {
        self.value.map_or(0, |format| format.bytes)
    }

    pub(in crate::sum) fn gives_positions(self) -> bool {
        matches!(self.op, Op::ArgMin | Op::ArgMax)
    }

    pub(super) fn is_f32_sum(self) -> bool {
        self.op == Op::Sum && self.total() == Total::F32
    }

    /// Whether a target with no terms has another result than one whose terms change nothing.
    fn marks_empty(self) -> bool {
        self.empty.is_some_and(|empty| empty != self.identity())
    }

    pub(in crate::sum) fn total(self) -> Total {
        let Some(value) = self.value else { return Total::Word };
        let is_plain = value == self.result
            && value.bytes == 4
            && !(self.skips_nan && value.is_float())
            && !self.marks_empty();
        match self.op {
            Op::Sum | Op::Mean if is_plain && value.is_float() => Total::F32,
            Op::Sum | Op::Min | Op::Max if is_plain => Total::Word,
            Op::Sum | Op::Mean | Op::Count if value.is_float() => Total::Floats,
            Op::Sum | Op::Mean | Op::Count => Total::Integers,
            Op::Min | Op::Max | Op::ArgMin | Op::ArgMax => Total::Extreme,
        }
    }

    /// The digits of its total's frame that a cell holds.
    pub(in crate::sum) fn digits(self) -> Range<usize> {
        let (Some(frame), Some(value)) = (self.total().frame(), self.value) else { return 0..0 };
        let place = |weight: i32| frame.fraction_bits.saturating_add_signed(weight as isize);
        let first = place(value.weights().start) / 32;
        match self.op {
            Op::Count => first..first,
            Op::Sum if !value.is_float() => first..first + self.result.bytes / 4,
            // With room for 2^32 terms, and a sign.
            _ => first..(place(value.weights().end) + 33).div_ceil(32),
        }
    }

    /// The power of two that one of a cell's digits weighs.
    pub(in crate::sum) fn weight_of(self, digit: usize) -> i32 {
        let fraction_bits = self.total().frame().map_or(0, |frame| frame.fraction_bits);
        32 * (self.digits().start + digit) as i32 - fraction_bits as i32
    }

    /// The words of a cell: see `wgsl/sum/parts/reducer.wgsl`.
    pub(in crate::sum) fn words(self) -> usize {
        let total = self.total();
        let counts = matches!(self.op, Op::Mean | Op::Count) || self.marks_empty();
        let words = if total.frame().is_some() { self.digits().len() + 1 } else { total.words() };
        words + usize::from(counts && total.has_digits())
    }

    /// The passes over the values that fill a cell, each named by the word that it settles.
    pub(in crate::sum) fn rounds(self) -> impl Iterator<Item = usize> {
        let is_extreme = self.total() == Total::Extreme;
        let needed = [true, is_extreme && self.value_bytes() == 8, self.gives_positions()];
        (0..3).filter(move |&round| needed[round])
    }

    /// Gives what `wgsl/sum/parts/reducer.wgsl` declares.
    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let value = self.value.unwrap_or(Format::U32);
        dispatch.set("op", self.op).set("words", self.words()).set("fresh", !self.joins());
        if !self.total().takes_any_type() {
            return dispatch.set("kind", value.kind);
        }
        dispatch
            .value_format(value)
            .result_format(self.result)
            .set("skips_nan", self.skips_nan)
            .set("digits", self.digits().len())
            .set("first_digit", self.digits().start)
    }

    /// Gives what `wgsl/sum/parts/deposits.wgsl` declares and imports.
    pub(super) fn deposit(self, dispatch: &mut Dispatch, round: usize) -> &mut Dispatch {
        if self.total() == Total::Extreme {
            dispatch.set("round", round);
        }
        self.set_on(dispatch)
    }

    /// Gives what `wgsl/sum/parts/results.wgsl` declares and imports.
    pub(super) fn write(self, dispatch: &mut Dispatch, results: Region) -> &mut Dispatch {
        self.set_on(dispatch)
            .bind("results", results)
            .set_pair(["empty_low", "empty"], self.empty.unwrap_or(0))
    }
}
