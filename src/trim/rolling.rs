//! A statistic of a window that slides along one axis.

use super::options::Options;
use super::plan::Gather;
use super::{Edge, Sample, Statistic};
use crate::gpu::Context;

/// A statistic of a window of up to 65,535 samples that slides along the axis of a
/// [`Shape`](crate::Shape). There is a result for each sample.
///
/// ```
/// use rankfold::{Context, Edge, Rolling, Shape, Statistic};
///
/// let gpu = Context::new()?;
/// let smooth = Rolling::new(&gpu, 3, Statistic::Median).centered().edge(Edge::Nearest);
/// assert_eq!(smooth.run(&[1.0, 2.0, 99.0, 4.0], Shape::flat(4))?, [1.0, 2.0, 4.0, 4.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rolling<T> {
    options: Options<T>,
}

impl<T: Sample> Rolling<T> {
    /// A window that ends at its result, and finds missing samples past the edges.
    pub fn new(gpu: &Context, window: usize, statistic: impl Into<Statistic>) -> Self {
        Self {
            options: Options::new(gpu, Gather::Rolling { window }, statistic.into(), Edge::Missing),
        }
    }

    /// Centres the window on its result. A window of 4 covers `-2..=1`, as in pandas.
    #[must_use]
    pub fn centered(mut self) -> Self {
        self.options.task.centered = true;
        self
    }

    /// Sets what lies past the ends of the axis.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.options.task.edge = edge;
        self
    }

    methods_on_shapes!();
}
