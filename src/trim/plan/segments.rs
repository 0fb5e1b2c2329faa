//! Segments and groups, which are copied to scratch and sorted there.

use super::planner::Planner;
use super::sets::{Layout, Sorted};
use crate::element::Format;
use crate::error::Result;
use crate::passes::order::{Lines, Payload};
use crate::passes::{self, Grouped};
use crate::plan::{Region, Work};
use crate::shader::TrimKernel;
use crate::trim::request::Request;

/// What says which samples belong together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::trim) enum Sets {
    /// The argument `offsets`.
    Segments,
    /// The argument `indices`.
    Groups,
}

/// A statistic of each of `count` sets, as plain data.
#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct SetTask {
    pub request: Request,
    pub sets: Sets,
    pub samples: usize,
    pub count: usize,
    pub counted: bool,
}

impl SetTask {
    pub(in crate::trim) fn plan(self, work: &mut Work) -> Result<()> {
        let Self { request, sets, samples, count, counted } = self;
        request.check(0)?;
        let given = match sets {
            Sets::Segments => work.input("offsets", Format::U32, count.saturating_add(1))?,
            Sets::Groups => work.input("indices", Format::U32, samples)?,
        };
        work.profile.check_fits("samples", request.types.in_scratch(), samples)?;
        let planner = Planner::new(work, request, 0, [samples, count], counted)?;
        if count == 0 {
            return Ok(());
        }
        let (offsets, order) = match sets {
            Sets::Segments => (given, None),
            Sets::Groups => group(work, given, count),
        };
        let (rows, greatest) = (planner.scratch(work, samples), planner.greatest(work, count));
        let sorted = Sorted::new(rows, Layout::Segments(offsets), greatest);
        let gather = planner.launch(work, TrimKernel::GatherSegments(planner.held()), samples);
        sorted
            .fill_with(planner.read_with_gaps(gather))
            .bind("offsets", offsets)
            .bind("order", order.unwrap_or(Region::EMPTY))
            .set("grouped", order.is_some())
            .set("len", samples)
            .set("segments", count);
        planner.sort(work, rows, Lines::Segments { offsets, longest: samples }, Payload::None);
        planner.finish_sets(work, sorted);
        Ok(())
    }
}

/// The offsets of the groups as segments, and where each of their samples comes from.
fn group(work: &mut Work, indices: Region, targets: usize) -> (Region, Option<Region>) {
    let (offsets, order) = (work.scratch(targets + 1), work.scratch(indices.len()));
    passes::fill(work, offsets.slice(0, 1), 0);
    work.scope(|work| {
        let (keys, report) = (work.scratch(indices.len()), work.scratch(2));
        let offsets = offsets.slice(1, targets);
        let grouped = Grouped { targets, order, offsets, sparse: false, keys, report };
        grouped.sort(work, passes::Updates::plain(indices), false);
    });
    (offsets, Some(order))
}
