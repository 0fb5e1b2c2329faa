//! A statistic of a window that slides over an array with any number of axes.

use super::options::Options;
use super::plan::{FOOTPRINT, Gather};
use super::window::Window;
use super::{Edge, Masked, Statistic};
use crate::element::{Rounded, Value};
use crate::error::Result;
use crate::gpu::Context;

/// A statistic of the window around each sample of a row-major array, as ndimage's filters are.
///
/// The window has a side for each of the array's axes. Up to three may be longer than 1, and their
/// product may be up to 65,535: 255 by 255, or 40 by 40 by 40. There is a result for each sample.
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, FilterOf, Statistic};
///
/// // A ball of radius 1, in each of two channels.
/// let filter = FilterOf::<u16, u16>::new(&Context::new()?, &[3, 3, 3, 1], Statistic::Median).disk();
/// let mut volume = [7; 4 * 5 * 6 * 2];
/// volume[100] = 9000;
/// assert_eq!(filter.run(&volume, &[4, 5, 6, 2])?, [7; 240]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FilterOf<T, O = <T as Value>::Mean> {
    options: Options<T, O>,
}

impl<T: Value, O: Rounded<T>> FilterOf<T, O> {
    /// A centred box with these sides, and [`Edge::Symmetric`]. A side of 4 covers `-2..=1`.
    pub fn new(gpu: &Context, sides: &[usize], statistic: impl Into<Statistic>) -> Self {
        let window = Window { sides: sides.to_vec(), origins: None, footprint: None };
        Self { options: Options::new(gpu, Gather::Any(window), statistic.into(), Edge::Symmetric) }
    }

    /// Takes only the cells of the box that are `true` in this row-major mask of it.
    #[must_use]
    pub fn footprint(self, cells: &[bool]) -> Self {
        self.with_footprint(|_| Ok(cells.to_vec()))
    }

    /// Takes only the disk, the ball or the ellipsoid that fits the box. For sides of `2 * r + 1`, that is
    /// scikit-image's `disk(r)` or `ball(r)`.
    #[must_use]
    pub fn disk(self) -> Self {
        self.with_footprint(Window::round_cells)
    }

    /// Moves the window towards the start of each axis by so many samples, as ndimage's `origin` does. It
    /// must still cover its result.
    #[must_use]
    pub fn origin(mut self, each_axis: &[isize]) -> Self {
        if let Gather::Any(window) = &mut self.options.task.gather {
            window.origins = Some(each_axis.to_vec());
        }
        self
    }

    fn with_footprint(mut self, cells: impl Fn(&Window) -> Result<Vec<bool>>) -> Self {
        if let Gather::Any(mut window) = self.options.task.gather.clone() {
            let centred = Window { origins: None, ..window.clone() };
            let made = cells(&centred).and_then(|cells| centred.footprint_of(&cells));
            window.footprint = Some(made.and_then(|(footprint, table)| {
                self.options.keep(FOOTPRINT, &table).map(|()| footprint)
            }));
            self.options.task.gather = Gather::Any(window);
        }
        self
    }

    methods_on_edges!();
    requesting!(counts, options.task.request);
    requesting!(gaps, options.task.request);
    watching!("results", options.gpu);
    preparation!(exactly "an array with these dimensions", dimensions: &[usize]);
    routes_on_arrays!(O, options, dimensions: &[usize]);
}

impl<T: Value, O: Rounded<T>> Masked<FilterOf<T, O>> {
    preparation!(exactly "an array with these dimensions", dimensions: &[usize]);
    routes_on_arrays!(O, operation.options, dimensions: &[usize], mask: bool);
}
