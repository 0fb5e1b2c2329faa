//! A statistic of a window that slides over an image.

use super::options::Options;
use super::plan::Gather;
use super::{Edge, Sample, Statistic};
use crate::element::{Rounded, Value};
use crate::gpu::Context;

/// A statistic of the window around each pixel, of up to 255 by 255, in each channel on its own.
///
/// The image's shape is `Shape::new(height, width, channels)`, or `Shape::rows(height, width)`.
/// There is a result for each sample. For volumes, footprints and origins, see [`FilterOf`](crate::FilterOf).
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, ImageFilterOf, Shape, Statistic};
///
/// let filter = ImageFilterOf::<u8, u8>::new(&Context::new()?, [3, 3], Statistic::Median);
/// assert_eq!(filter.run(&[7, 7, 7, 7, 255, 7], Shape::rows(2, 3))?, [7; 6]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ImageFilterOf<T, O = <T as Value>::Mean> {
    options: Options<T, O>,
}

/// The 32-bit form of [`ImageFilterOf`]: `u8`, `u16`, `i16` or `f32` samples, and results in `f32`.
///
/// ```
/// use rankfold::{Context, ImageFilter, Shape, Statistic};
///
/// let gpu = Context::new()?;
/// let image: [u8; 6] = [7, 7, 7, 7, 255, 7];
/// let clean = ImageFilter::new(&gpu, [3, 3], Statistic::Median).run(&image, Shape::rows(2, 3))?;
/// assert_eq!(clean, [7.0; 6]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ImageFilter<T> {
    options: Options<T, f32>,
}

macro_rules! methods {
    ($output:ty) => {
        /// A centred window of `[height, width]`, with [`Edge::Symmetric`]. A side of 4 covers
        /// `-2..=1`, as in ndimage.
        pub fn new(gpu: &Context, window: [usize; 2], statistic: impl Into<Statistic>) -> Self {
            let [height, width] = window;
            let gather = Gather::Image { height, width };
            Self { options: Options::new(gpu, gather, statistic.into(), Edge::Symmetric) }
        }

        methods_on_edges!();
        methods_on_shapes!($output);
    };
}

impl<T: Value, O: Rounded<T>> ImageFilterOf<T, O> {
    methods!(O);
}

masked_on_shapes!(ImageFilterOf);

impl<T: Sample> ImageFilter<T> {
    methods!(f32);
}
