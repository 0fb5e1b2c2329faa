//! The options that reductions by index and by segment share.

use super::plan::{Reducer, Task};
use crate::element::Format;
use crate::gpu::Context;
use crate::shader::codes::Op;

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub gpu: Context,
    pub width: usize,
    pub skips_nan: bool,
    /// The raw result of nothing, if the caller has chosen one.
    pub empty: Option<u64>,
}

impl Options {
    pub(super) fn new(gpu: &Context) -> Self {
        Self { gpu: gpu.clone(), width: 1, skips_nan: false, empty: None }
    }

    pub(super) fn reducer(&self, op: Op, value: Option<Format>, result: Format) -> Reducer {
        let usual = Reducer::new(op, value, result);
        Reducer { skips_nan: self.skips_nan, empty: self.empty.or(usual.empty), ..usual }
    }

    pub(super) fn task(&self, reducer: Reducer, updates: usize, targets: usize) -> Task {
        Task { reducer, updates, targets, width: self.width }
    }
}

/// The builder methods of a reduction `R` of values `T` into results of this type.
macro_rules! methods_on_values {
    ($output:ty) => {
        /// Values and results are rows of `width`, which indices, offsets and positions count. Columns are
        /// independent.
        #[must_use]
        pub fn width(mut self, width: usize) -> Self {
            self.options.width = width;
            self
        }

        /// Leaves out values that are NaN, as pandas does. A mean and a count then count what is left.
        #[must_use]
        pub fn skip_nan(mut self) -> Self {
            self.options.skips_nan = true;
            self
        }

        /// Overwrites every result rather than joining it, with `empty` where there is no value.
        #[must_use]
        pub fn overwrite(mut self, empty: $output) -> Self {
            self.options.empty = Some($crate::element::raw(empty));
            self
        }

        fn reducer(&self) -> $crate::sum::plan::Reducer {
            use $crate::element::Format;
            self.options.reducer(R::REDUCTION_OP, Some(Format::of::<T>()), Format::of::<$output>())
        }
    };
}
