//! Chooses and describes the kernels for a statistic.

mod axes;
mod blocks;
pub(super) mod long_segment;
mod planner;
mod rule;
mod sorted;
mod stacks;
#[cfg(test)]
mod tests;
mod types;
mod windows;

pub(super) use axes::{Axes, Axis};
use planner::Planner;
pub(super) use rule::Rule;
pub(super) use sorted::SegmentTask;
pub(super) use types::Types;
use windows::Outside;

use super::Edge;
use super::statistic::Recipe;
use crate::error::{Result, check_at_least, check_at_most, check_len};
use crate::plan::{Profile, Region, Work};
use crate::shape::Shape;

const LONGEST_ROLLING_WINDOW: usize = 65_535;
const LONGEST_IMAGE_SIDE: usize = 101;
/// One thread passes over a stack five times, and some drivers cap its loops.
const DEEPEST_CLIPPED_STACK: usize = 65_535;
/// The arguments that hold a number for each frame.
pub(super) const CALIBRATION: [&str; 2] = ["scale", "offset"];

/// Which samples each result is made from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gather {
    Stack,
    Rolling { window: usize },
    Image { height: usize, width: usize },
}

/// A statistic over stacks or windows, as plain data.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub types: Types,
    pub gather: Gather,
    pub recipe: Recipe,
    pub min_count: Option<usize>,
    pub edge: Edge,
    /// The raw sample past the edges, in place of the `f32` of a constant edge.
    pub constant: Option<u64>,
    pub centered: bool,
    /// The length of each of [`CALIBRATION`] that was given. A builder cannot fail, so its error
    /// waits here for the call.
    pub calibration: [Option<Result<usize>>; 2],
}

/// What a plan depends on that is not known until a call.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub counted: bool,
    /// Whether the samples can be read as whole vectors of four words. `None` plans for both.
    pub vector_aligned: Option<bool>,
    /// The most samples to sort in scratch at a time.
    pub most_batch: usize,
}

impl Task {
    /// Checks the task against `shape`.
    pub(super) fn axes(&self, profile: &Profile, shape: Shape) -> Result<Axes> {
        let (outer, len, inner) = (shape.outer(), shape.axis_len(), shape.inner());
        let axes = Axes(match self.gather {
            Gather::Stack => {
                self.check_stack(profile, len)?;
                [Axis::kept(outer), Axis::reduced(len), Axis::kept(inner)]
            }
            Gather::Rolling { window } => {
                let along = self.window("the window", len, window, LONGEST_ROLLING_WINDOW)?;
                self.recipe.check_unclipped(window)?;
                [Axis::kept(outer), along, Axis::kept(inner)]
            }
            Gather::Image { height, width } => {
                let down = self.window("the window's height", outer, height, LONGEST_IMAGE_SIDE)?;
                let across = self.window("the window's width", len, width, LONGEST_IMAGE_SIDE)?;
                self.recipe.check_unclipped(height * width)?;
                [down, across, Axis::kept(inner)]
            }
        });
        let elements = axes.samples().max(axes.results());
        check_at_most("the number of elements in the shape", elements, usize::MAX / 4)?;
        Ok(axes)
    }

    fn window(&self, what: &str, len: usize, window: usize, limit: usize) -> Result<Axis> {
        check_at_least(what, window, 1)?;
        check_at_most(what, window, limit)?;
        self.edge.constant(self.types.sample)?;
        let axis = Axis::sliding(len, window, if self.centered { window / 2 } else { window - 1 });
        Ok(if self.edge == Edge::Missing { axis.within_reach() } else { axis })
    }

    fn check_stack(&self, profile: &Profile, depth: usize) -> Result<()> {
        self.recipe.check(depth)?;
        profile.check_fits("one stack", self.types.in_scratch(), depth)?;
        if self.recipe.sigmas.is_some() {
            let what = "for sigma clipping, the number of frames";
            check_at_most(what, depth, DEEPEST_CLIPPED_STACK)?;
        }
        for (name, len) in CALIBRATION.into_iter().zip(self.calibration.clone()) {
            len.map_or(Ok(()), |len| check_len(name, len?, depth))?;
        }
        Ok(())
    }

    /// The work for checked axes.
    pub(super) fn plan(&self, work: &mut Work, axes: Axes, route: Route) -> Result<()> {
        let nominal = match self.gather {
            Gather::Stack => axes.window(),
            Gather::Rolling { window } => window,
            Gather::Image { height, width } => height * width,
        };
        let min_count = self.min_count.unwrap_or(nominal);
        let rule = Rule { recipe: self.recipe, min_count, full: axes.window() };
        let lens = [axes.samples(), axes.results()];
        let mut planner = Planner::new(work, self.types, rule, lens, route.counted)?;
        planner.batch = planner.batch.min(route.most_batch);
        match self.gather {
            _ if axes.results() == 0 => {}
            Gather::Stack => {
                let [scale, offset] = [0, 1].map(|at| match self.calibration[at] {
                    Some(_) => work.input(CALIBRATION[at], self.types.scaled(), axes.window()),
                    None => Ok(Region::EMPTY),
                });
                planner.stacks(work, axes, [scale?, offset?], route.vector_aligned)
            }
            Gather::Rolling { .. } | Gather::Image { .. } => {
                let constant = self.constant.or(self.edge.constant(self.types.sample)?);
                planner.windows(work, axes, Outside { kind: self.edge.kind(), constant })
            }
        }
        Ok(())
    }
}
