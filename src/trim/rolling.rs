//! A statistic of a window that slides along one axis.

use super::options::Options;
use super::plan::Gather;
use super::{Edge, Sample, Statistic};
use crate::element::{Rounded, Value};
use crate::gpu::Context;

/// A statistic of a window of up to 65,535 samples that slides along the axis of a
/// [`Shape`](crate::Shape). There is a result for each sample.
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, RollingOf, Shape, Statistic};
///
/// let smooth = RollingOf::<f64>::new(&Context::new()?, 3, Statistic::Median);
/// let longitudes = [151.2092951, 151.2092963, 151.2092957];
/// assert_eq!(smooth.run(&longitudes, Shape::flat(3))?[2], 151.2092957);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RollingOf<T, O = <T as Value>::Mean> {
    options: Options<T, O>,
}

/// The 32-bit form of [`RollingOf`]: `u8`, `u16`, `i16` or `f32` samples, and results in `f32`.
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
    options: Options<T, f32>,
}

macro_rules! methods {
    ($output:ty) => {
        /// A window that ends at its result, and finds missing samples past the edges.
        pub fn new(gpu: &Context, window: usize, statistic: impl Into<Statistic>) -> Self {
            Self {
                options: Options::new(
                    gpu,
                    Gather::Rolling { window, centered: false },
                    statistic.into(),
                    Edge::Missing,
                ),
            }
        }

        /// Centres the window on its result. A window of 4 covers `-2..=1`, as in pandas.
        #[must_use]
        pub fn centered(mut self) -> Self {
            if let Gather::Rolling { centered, .. } = &mut self.options.task.gather {
                *centered = true;
            }
            self
        }

        methods_on_edges!();
        methods_on_shapes!($output);
    };
}

impl<T: Value, O: Rounded<T>> RollingOf<T, O> {
    methods!(O);
}

masked_on_shapes!(RollingOf);

impl<T: Sample> Rolling<T> {
    methods!(f32);
}
