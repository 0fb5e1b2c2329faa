//! Chooses and describes the kernels for a statistic.

mod axes;
mod blocks;
mod each_frame;
pub(super) mod long;
mod planner;
mod rule;
mod segments;
mod sets;
mod slides;
mod stacks;
mod tallies;
#[cfg(test)]
mod tests;
mod tiling;
mod types;
mod windows;

pub(super) use axes::{AXES, Axes, Axis};
pub(super) use each_frame::EachFrame;
use each_frame::Summary;
use planner::Planner;
use rule::Rule;
pub(super) use segments::{SetTask, Sets};
pub(super) use types::Types;
use windows::Outside;

use super::Edge;
use super::request::Request;
use super::window::{Footprint, LARGEST_WINDOW, Window};
use crate::error::{Error, Result, check_at_least, check_at_most, check_len};
use crate::plan::Work;
use crate::shader::Held;

const LONGEST_IMAGE_SIDE: usize = 255;
/// The most samples of one stack, segment or group.
pub(super) const LONGEST_SET: usize = i32::MAX as usize;
/// The argument that holds a footprint's table.
pub(super) const FOOTPRINT: &str = "footprint";

/// Which samples each result is made from. All but the last are of an `(outer, len, inner)` array.
#[derive(Clone, Debug)]
pub(super) enum Gather {
    Stack,
    Rolling { window: usize, centered: bool },
    Image { height: usize, width: usize },
    Any(Window),
}

/// A statistic over stacks or windows, as plain data.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub request: Request,
    pub gather: Gather,
    pub edge: Edge,
    /// The raw sample past the edges, in place of the `f32` of a constant edge.
    pub constant: Option<u64>,
    /// Each [`EachFrame`] that was given. A builder cannot fail, so its error waits here for the call.
    pub each_frame: [Option<Result<Summary>>; 3],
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

impl Route {
    pub(super) fn recorded(counted: bool, vector_aligned: Option<bool>) -> Self {
        Self { counted, vector_aligned, most_batch: usize::MAX }
    }
}

impl Task {
    pub(super) fn new(request: Request, gather: Gather, edge: Edge) -> Self {
        Self { request, gather, edge, constant: None, each_frame: Default::default() }
    }

    /// Checks the task against an array with these dimensions.
    pub(super) fn axes(&self, dimensions: &[usize]) -> Result<Axes> {
        let mut listed = Vec::from_iter(dimensions.iter().map(|&len| (Axis::kept(len), false)));
        let mut slide = |axis: usize, window, before| {
            let along = Axis::sliding(dimensions[axis], window, before);
            let reaches_less = self.edge == Edge::Missing && self.footprint().is_none();
            listed[axis] = (if reaches_less { along.within_reach() } else { along }, true);
        };
        let check_side = |what, side, limit| {
            check_at_least(what, side, 1).and_then(|()| check_at_most(what, side, limit))
        };
        match &self.gather {
            Gather::Stack => listed[1] = (Axis::reduced(dimensions[1]), true),
            &Gather::Rolling { window, centered } => {
                check_side("the window", window, LARGEST_WINDOW)?;
                slide(1, window, if centered { window / 2 } else { window - 1 });
            }
            &Gather::Image { height, width } => {
                check_side("the window's height", height, LONGEST_IMAGE_SIDE)?;
                check_side("the window's width", width, LONGEST_IMAGE_SIDE)?;
                slide(0, height, height / 2);
                slide(1, width, width / 2);
            }
            Gather::Any(window) => {
                window.check()?;
                window.footprint.clone().transpose()?;
                check_len("sides", window.sides.len(), dimensions.len())?;
                for (axis, &side) in window.sides.iter().enumerate() {
                    if side > 1 || window.cells() == 1 && axis + 1 == dimensions.len() {
                        slide(axis, side, window.before(axis));
                    }
                }
            }
        }
        let axes = Axes::new(listed.into_iter());
        if let Gather::Stack = self.gather {
            self.check_stack(axes.window())?;
        } else {
            self.edge.constant(self.request.types.sample)?;
            self.request.recipe.check_unclipped(self.nominal(axes))?;
        }
        let results = axes.results().saturating_mul(self.request.measures.len);
        let elements = axes.samples().max(results);
        check_at_most("the number of elements in the shape", elements, usize::MAX / 4)?;
        Ok(axes)
    }

    fn footprint(&self) -> Option<&Footprint> {
        let Gather::Any(window) = &self.gather else { return None };
        window.footprint.as_ref()?.as_ref().ok()
    }

    /// The samples of a stack or a window, those past the edges among them.
    fn nominal(&self, axes: Axes) -> usize {
        match &self.gather {
            Gather::Stack => axes.window(),
            Gather::Rolling { window, .. } => *window,
            Gather::Image { height, width } => height * width,
            Gather::Any(window) => self.footprint().map_or(window.cells(), |it| it.count),
        }
    }

    pub(super) fn given(&self, which: EachFrame) -> Option<&Summary> {
        self.each_frame[which as usize].as_ref()?.as_ref().ok()
    }

    fn check_stack(&self, depth: usize) -> Result<()> {
        self.request.check(depth)?;
        check_at_most("the number of frames", depth, LONGEST_SET)?;
        for (which, given) in EachFrame::ALL.into_iter().zip(self.each_frame.clone()) {
            given.map_or(Ok(()), |summary| check_len(which.name(), summary?.len, depth))?;
        }
        if self.given(EachFrame::Weights).is_some() && !self.request.recipe.is_mean() {
            return Err(Error::invalid("the statistic", "not a mean", "one to take weights"));
        }
        Ok(())
    }

    /// The work for checked axes.
    pub(super) fn plan(&self, work: &mut Work, axes: Axes, route: Route) -> Result<()> {
        let min_count = self.request.min_count.or(Some(self.nominal(axes)));
        let mut request = Request { min_count, ..self.request };
        if self.given(EachFrame::Weights).is_some_and(|weights| !weights.are_usual) {
            request.types.held = Held::AnyType;
        }
        let full = self.footprint().map_or(axes.window(), |footprint| footprint.count);
        let lens = [axes.samples(), axes.results()];
        let mut planner = Planner::new(work, request, full, lens, route.counted)?;
        planner.batch = planner.batch.min(route.most_batch);
        if axes.results() == 0 {
            return Ok(());
        }
        if let Gather::Stack = self.gather {
            let given = EachFrame::ALL.map(|which| self.given(which));
            planner.declare_each_frame(work, given.map(|given| given.is_some()), full)?;
            return planner.stacks(work, axes, [given[0], given[1]], route.vector_aligned);
        }
        let constant = self.constant.or(self.edge.constant(request.types.sample)?);
        planner.windows(work, axes, Outside { kind: self.edge.kind(), constant }, self.footprint())
    }
}
