//! A reduction and its type of value, as plain data.

use crate::element::Format;
use crate::plan::{Dispatch, Region};
use crate::shader::codes::{Op, Total};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sum) struct Reducer {
    pub op: Op,
    pub format: Format,
    /// Whether results are overwritten, not joined.
    pub fresh: bool,
}

impl Reducer {
    /// One that joins its results where it can.
    pub(in crate::sum) fn new(op: Op, format: Format) -> Self {
        Self { op, format, fresh: op == Op::Mean }
    }

    pub(in crate::sum) fn takes_values(self) -> bool {
        self.op != Op::Count
    }

    pub(super) fn is_float_sum(self) -> bool {
        self.op == Op::Sum && self.format.is_float()
    }

    pub(in crate::sum) fn total(self) -> Total {
        match self.op {
            Op::Sum | Op::Mean if self.format.is_float() => Total::FloatDigits,
            Op::Mean => Total::IntegerDigits,
            Op::Sum | Op::Count | Op::Min | Op::Max => Total::Word,
        }
    }

    /// Gives what `wgsl/sum/parts/reducer.wgsl` declares.
    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch.set("op", self.op).set("kind", self.format.kind)
    }

    /// Gives what `wgsl/sum/parts/results.wgsl` declares and imports.
    pub(super) fn write(self, dispatch: &mut Dispatch, results: Region) -> &mut Dispatch {
        self.set_on(dispatch).bind("results", results).set("fresh", self.fresh)
    }
}
