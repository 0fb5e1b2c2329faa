//! Divides an array into bands: boxes of results, each with the samples that it needs.

use std::array::from_fn;
use std::ops::Range;

use crate::trim::Edge;
use crate::trim::plan::{AXES, Axes, Axis};

/// A band spans at least this many windows where it can, so that little is uploaded twice.
const WINDOWS_IN_A_BAND: usize = 16;
/// And never less than such a part of one, or a call would spend all its time on halos.
const PARTS_OF_A_WINDOW: usize = 4;
/// It spans at least this many of the innermost elements, so that copies are long.
pub(super) const SHORTEST_RUN: usize = 1024;

pub(super) struct Bands {
    whole: Axes,
    edge: Edge,
    /// The most results in a band, on each axis.
    extent: [usize; AXES],
}

pub(super) struct Band {
    /// The band as an array of its own.
    pub axes: Axes,
    whole: Axes,
    /// The runs of its samples and of its results on each axis.
    sample_runs: [Vec<Range<usize>>; AXES],
    result_runs: [Range<usize>; AXES],
}

type FlatRuns<'a> = Box<dyn Iterator<Item = Range<usize>> + Send + 'a>;

impl Band {
    /// Where its samples lie in the whole array, in order. A deep stack has too many runs to list.
    pub(super) fn samples(&self, listing: Runs) -> FlatRuns<'_> {
        flatten(
            self.sample_runs.each_ref().map(Vec::as_slice),
            self.whole.0.map(|axis| axis.len),
            listing,
        )
    }

    /// Where its results lie, in so many planes of them.
    pub(super) fn planes(&self, planes: usize) -> impl Iterator<Item = Range<usize>> + Send {
        let runs = self.result_runs.each_ref().map(std::slice::from_ref);
        (0..planes).map(|plane| plane * self.whole.results()).flat_map(move |start| {
            let flat = flatten(runs, self.whole.0.map(|axis| axis.results), Runs::Joined);
            flat.map(move |run| start + run.start..start + run.end)
        })
    }
}

/// How the samples of a band are listed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runs {
    /// In runs that are as long as they can be.
    Joined,
    /// No run goes on from one frame to the next.
    OnePerFrame,
}

impl Bands {
    /// Bands that are `small` unless that would be wasteful, and that `fit` unless nothing does.
    /// There must be results.
    pub(super) fn new(
        whole: Axes,
        edge: Edge,
        small: impl Fn(Axes) -> bool,
        fit: impl Fn(Axes) -> bool,
    ) -> Self {
        let mut bands = Self { whole, edge, extent: whole.0.map(|axis| axis.results) };
        let mut least = whole.0.map(|axis| (axis.window.max(1) - 1) * WINDOWS_IN_A_BAND + 1);
        least[AXES - 1] = SHORTEST_RUN;
        for (axis, least) in least.into_iter().enumerate() {
            while bands.extent[axis] / 2 >= least && !small(bands.largest()) {
                bands.halve(axis);
            }
        }
        while !fit(bands.largest()) {
            let windows = |&axis: &usize| (bands.extent[axis] / whole.0[axis].window.max(1), axis);
            let least = |axis: usize| (whole.0[axis].window / PARTS_OF_A_WINDOW).max(1);
            match (0..AXES).filter(|&axis| bands.extent[axis] > least(axis)).max_by_key(windows) {
                Some(axis) => bands.halve(axis),
                None => break,
            }
        }
        bands
    }

    fn halve(&mut self, axis: usize) {
        self.extent[axis] = self.extent[axis].div_ceil(2);
    }

    /// No band has more samples or results than this.
    pub(super) fn largest(&self) -> Axes {
        Axes(from_fn(|axis| match (self.whole.0[axis], self.extent[axis]) {
            (whole, results) if results == whole.results => whole,
            (whole, results) => {
                Axis { len: results + whole.window - 1, results, before: 0, ..whole }
            }
        }))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Band> + Send {
        let counts: [_; AXES] =
            from_fn(|axis| self.whole.0[axis].results.div_ceil(self.extent[axis]));
        (0..counts.iter().product()).map(move |index: usize| {
            let results = from_fn(|axis| {
                let step = index / counts[axis + 1..].iter().product::<usize>() % counts[axis];
                let start = step * self.extent[axis];
                start..(start + self.extent[axis]).min(self.whole.0[axis].results)
            });
            let parts = from_fn(|axis| self.part(self.whole.0[axis], &results[axis]));
            let axes = Axes(parts.each_ref().map(|part| part.0));
            Band {
                axes,
                whole: self.whole,
                sample_runs: parts.map(|part| part.1),
                result_runs: results,
            }
        })
    }

    /// The part of an axis that `results` need, and its runs of positions. The kernels fill past
    /// the edges, but can fold back only into a whole axis, so for a part that is done here.
    fn part(&self, whole: Axis, results: &Range<usize>) -> (Axis, Vec<Range<usize>>) {
        let mut runs = Vec::new();
        if results.len() == whole.results {
            join(&mut runs, 0..whole.len);
            return (whole, runs);
        }
        let first = results.start as i64 - whole.before as i64;
        let end = first + (results.len() + whole.window - 1) as i64;
        let folded = |at| self.edge.fold(at, whole.len).map(|position| position..position + 1);
        (first..0).filter_map(folded).for_each(|run| join(&mut runs, run));
        let before = if runs.is_empty() { (-first).max(0) as usize } else { 0 };
        join(&mut runs, first.max(0) as usize..end.min(whole.len as i64) as usize);
        (whole.len as i64..end).filter_map(folded).for_each(|run| join(&mut runs, run));
        let len = runs.iter().map(Range::len).sum();
        (Axis { len, results: results.len(), before, ..whole }, runs)
    }
}

fn join(runs: &mut Vec<Range<usize>>, run: Range<usize>) {
    match runs.last_mut() {
        Some(last) if last.end == run.start => last.end = run.end,
        _ if run.is_empty() => {}
        _ => runs.push(run),
    }
}

/// The runs of a flat array with these `lens` that hold a box, given the box's runs on each axis.
fn flatten(runs: [&[Range<usize>]; AXES], lens: [usize; AXES], listing: Runs) -> FlatRuns<'_> {
    let mut flat: FlatRuns = Box::new(runs[0].iter().cloned());
    for axis in 1..AXES {
        let (len, cut) = (lens[axis], listing == Runs::OnePerFrame && axis == AXES - 1);
        let scaled = move |at: usize, run: &Range<usize>| at * len + run.start..at * len + run.end;
        flat = match runs[axis] {
            [run] if *run == (0..len) && !cut => {
                Box::new(flat.map(move |run| run.start * len..run.end * len))
            }
            runs => Box::new(
                flat.flatten().flat_map(move |at| runs.iter().map(move |run| scaled(at, run))),
            ),
        };
    }
    flat
}
