//! A statistic of a window that slides over an image.

use super::options::Options;
use super::plan::Gather;
use super::{Edge, Sample, Statistic};
use crate::gpu::Context;

/// A statistic of the window around each pixel, of up to 101 by 101, in each channel on its own.
///
/// The image's shape is `Shape::new(height, width, channels)`, or `Shape::rows(height, width)`.
/// There is a result for each sample.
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
    options: Options<T>,
}

impl<T: Sample> ImageFilter<T> {
    /// A centred window of `[height, width]`, with [`Edge::Symmetric`]. A side of 4 covers
    /// `-2..=1`, as in ndimage.
    pub fn new(gpu: &Context, window: [usize; 2], statistic: impl Into<Statistic>) -> Self {
        let [height, width] = window;
        let gather = Gather::Image { height, width };
        let mut options = Options::new(gpu, gather, statistic.into(), Edge::Symmetric);
        options.task.centered = true;
        Self { options }
    }

    /// Sets what lies past the image's edges.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.options.task.edge = edge;
        self
    }

    methods_on_shapes!();
}
