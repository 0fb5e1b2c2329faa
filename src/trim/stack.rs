//! A statistic of each stack of samples.

use super::options::Options;
use super::plan::Gather;
use super::{Edge, Sample, Statistic};
use crate::gpu::Context;

/// Combines a stack of frames into one: a statistic along the axis of a [`Shape`](crate::Shape).
///
/// There is a result for each of the shape's lines. A stack may be as deep as a binding is long,
/// or 65,535 frames for sigma clipping.
///
/// ```
/// use rankfold::{Context, Shape, Stack, Trim};
///
/// let gpu = Context::new()?;
/// // Four frames of two pixels, with a cosmic ray in the third.
/// let frames: [u16; 8] = [10, 20, 11, 21, 9000, 22, 12, 23];
/// let sky = Stack::new(&gpu, Trim::counts(1, 1)).run(&frames, Shape::frames(4, 2))?;
/// assert_eq!(sky, [11.5, 21.5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stack<T> {
    options: Options<T>,
}

impl<T: Sample> Stack<T> {
    /// Takes a [`Statistic`], or a [`Trim`](crate::Trim) for a trimmed mean.
    pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
        Self { options: Options::new(gpu, Gather::Stack, statistic.into(), Edge::Missing) }
    }

    /// Multiplies each frame by a finite number. The samples then count as `f32`.
    #[must_use]
    pub fn scale(mut self, each_frame: &[f32]) -> Self {
        self.options.calibrate(0, each_frame);
        self
    }

    /// Adds a finite number to each frame, after any scale. The samples then count as `f32`.
    #[must_use]
    pub fn offset(mut self, each_frame: &[f32]) -> Self {
        self.options.calibrate(1, each_frame);
        self
    }

    methods_on_shapes!();
}
