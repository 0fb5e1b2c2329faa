//! A statistic of each stack of samples.

use super::options::Options;
use super::plan::{EachFrame, Gather};
use super::{Edge, Sample, Statistic};
use crate::element::{Element, Rounded, Value};
use crate::error::Error;
use crate::gpu::Context;

/// Combines a stack of frames into one: a statistic along the axis of a [`Shape`](crate::Shape).
///
/// There is a result for each of the shape's lines. On host slices, a stack may have 2^31 - 1 frames,
/// and need not fit the GPU's memory unless it has weights.
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, Shape, StackOf, Statistic};
///
/// let median = StackOf::<i64, i64>::new(&Context::new()?, Statistic::Median);
/// let times = [1_700_000_000_000_000_003, 0, 1_700_000_000_000_000_007];
/// assert_eq!(median.run(&times, Shape::frames(3, 1))?, [1_700_000_000_000_000_003]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StackOf<T, O = <T as Value>::Mean> {
    options: Options<T, O>,
}

/// The 32-bit form of [`StackOf`]: `u8`, `u16`, `i16` or `f32` samples, and results in `f32`.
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
    options: Options<T, f32>,
}

macro_rules! methods {
    ($output:ty, $scale:ty) => {
        /// Takes a [`Statistic`], or a [`Trim`](crate::Trim) or a [`Clip`](crate::Clip) for the mean of what it keeps.
        pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
            Self { options: Options::new(gpu, Gather::Stack, statistic.into(), Edge::Missing) }
        }

        /// Multiplies each frame by a finite number. Each result is rounded to that type, and is then the sample.
        #[must_use]
        pub fn scale(mut self, each_frame: &[$scale]) -> Self {
            self.options.give_each_frame(EachFrame::Scale, each_frame);
            self
        }

        /// Adds a finite number to each frame, after any scale. Each result is rounded to that type, and is then the sample.
        #[must_use]
        pub fn offset(mut self, each_frame: &[$scale]) -> Self {
            self.options.give_each_frame(EachFrame::Offset, each_frame);
            self
        }

        methods_on_shapes!($output);
    };
}

impl<T: Value, O: Rounded<T>> StackOf<T, O> {
    methods!(O, T::Mean);
    requesting!(measures, options.task.request);

    /// Weighs each frame in a mean by a finite number that is not negative.
    ///
    /// Trimming and clipping ignore the weights, and of samples that tie at a cut, those of earlier frames
    /// count as lower. The divisor is the total weight of what is kept. Where that is 0, there is no result.
    #[must_use]
    pub fn weights(mut self, each_frame: &[f64]) -> Self {
        self.options.give_each_frame(EachFrame::Weights, each_frame);
        self
    }
}

masked_on_shapes!(StackOf);

impl<T: Sample> Stack<T> {
    methods!(f32, f32);
}

impl<T: Element, O: Element> Options<T, O> {
    fn give_each_frame<S: Element + Into<f64>>(&mut self, which: EachFrame, numbers: &[S]) {
        let (name, wide) = (which.name(), numbers.iter().map(|&number| number.into()));
        let (least, allowed) = match which {
            EachFrame::Scale | EachFrame::Offset => (f64::MIN, "finite"),
            EachFrame::Weights => (0.0, "finite and not negative"),
        };
        let kept = match wide.clone().enumerate().find(|(_, x)| !(least..=f64::MAX).contains(x)) {
            Some((frame, bad)) => Err(Error::invalid(format!("{name}[{frame}]"), bad, allowed)),
            None => self.keep(name, numbers),
        };
        self.task.each_frame[which as usize] = Some(kept.map(|()| which.summary(wide)));
    }
}
