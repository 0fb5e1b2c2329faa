//! What is asked of each set of samples, whether that is a stack, a window, a segment or a group.

use super::Statistic;
use super::measure::Measures;
use super::plan::Types;
use super::recipe::Recipe;
use crate::element::Element;
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub types: Types,
    pub recipe: Recipe,
    pub measures: Measures,
    /// Without one, all of a set's samples must be present.
    pub min_count: Option<usize>,
    pub masked: bool,
    /// The raw sample that means missing.
    pub sentinel: Option<u64>,
}

impl Request {
    pub(super) fn new<T: Element, O: Element>(statistic: Statistic) -> Self {
        let (measures, min_count, masked, sentinel) = Default::default();
        let (types, recipe) = (Types::of::<T, O>(), statistic.into());
        Self { types, recipe, measures, min_count, masked, sentinel }
    }

    /// Whether samples other than NaN can be missing.
    pub(super) fn has_gaps(self) -> bool {
        self.masked || self.sentinel.is_some()
    }

    pub(super) fn needs_order(self) -> bool {
        self.recipe.needs_order() || self.measures.has_extras()
    }

    /// For a set of `size` samples, or 0 where that varies.
    pub(super) fn check(self, size: usize) -> Result<()> {
        self.measures.check()?;
        self.recipe.check(size)
    }
}

/// An operation whose calls take a mask beside their samples. Its `masked` makes one.
///
/// A sample is missing where its mask is `true`, as in numpy, or on the GPU is not 0. It then counts as
/// NaN does, so give the operation a `min_count` to have results where some are missing.
///
/// ```
/// use rankfold::{Context, Shape, StackOf, Statistic};
///
/// let median = StackOf::<u16>::new(&Context::new()?, Statistic::Median).min_count(1).masked();
/// assert_eq!(median.run(&[10, 9000, 12], &[false, true, false], Shape::flat(3))?, [11.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Masked<Operation> {
    pub(super) operation: Operation,
}

/// The builder methods of an operation whose [`Request`] is at this path, by what they are about.
macro_rules! requesting {
    (counts, $($request:ident).+) => {
        /// Gives NaN where fewer than `min_count` samples are present.
        ///
        /// By default all of them must be, so that a NaN spreads as in scipy and pandas. With 1,
        /// missing samples are left out.
        #[must_use]
        pub fn min_count(mut self, min_count: usize) -> Self {
            self.$($request).+.min_count = Some(min_count);
            self
        }
    };
    (gaps, $($request:ident).+) => {
        /// Counts each sample with this value as missing, as NaN is: see [`min_count`](Self::min_count).
        #[must_use]
        pub fn missing(mut self, value: T) -> Self {
            self.$($request).+.sentinel = Some($crate::element::raw(value));
            self
        }

        /// Takes a mask at each call. Set the other options first.
        #[must_use]
        pub fn masked(mut self) -> $crate::Masked<Self> {
            self.$($request).+.masked = true;
            $crate::Masked { operation: self }
        }
    };
    (measures, $($request:ident).+) => {
        /// Gives these results, in place of the statistic alone: all of the first measure, then all of the
        /// next. There is still one count for each set of samples.
        #[must_use]
        pub fn measures(mut self, measures: &[$crate::Measure]) -> Self {
            self.$($request).+.measures = $crate::trim::measure::Measures::new(measures);
            self
        }
    };
}

/// `Some` of a macro's optional argument.
macro_rules! optional {
    () => {
        None
    };
    ($argument:expr) => {
        Some($argument)
    };
}
