//! The workgroups of a caller's dispatch, folded into two sides as the library's own are.

use crate::element::Format;
use crate::error::{Result, check_at_most};
use crate::gpu::Grid;
use crate::plan::Work;
use crate::shader::{MAX_GRID_SIDE, PassKernel};

/// Three vectors: the sides that are launched, with the workgroups in all; the caller's own sides; the threads.
pub(super) const WORDS: usize = 12;
pub(super) const GROUPS_AT: usize = 3;

pub(super) fn grid_words(threads: [usize; 3], group: [u32; 3]) -> Result<[u32; WORDS]> {
    for (threads, group) in threads.into_iter().zip(group) {
        check_at_most("the number of threads", threads, (u32::MAX / group * group) as usize)?;
    }
    let sides = [0, 1, 2].map(|axis| threads[axis].div_ceil(group[axis] as usize));
    let groups = sides.into_iter().fold(1, usize::saturating_mul);
    check_at_most("the number of workgroups", groups, MAX_GRID_SIDE * MAX_GRID_SIDE)?;
    let ([columns, rows], [x, y, z]) = (Grid::sides(groups), sides.map(|side| side as u32));
    let [width, height, depth] = threads.map(|side| side as u32);
    Ok([columns, rows, 1, groups as u32, x, y, z, 0, width, height, depth, 0])
}

/// Has the GPU write those words to the argument `grid`, with no more threads along x than `count` says.
pub(crate) fn plan_grid(work: &mut Work, threads: [usize; 3], group: [u32; 3]) -> Result<()> {
    let words = grid_words(threads, group)?;
    let (grid, count) = (work.output("grid", Format::U32, WORDS)?, work.count(true));
    work.dispatch(PassKernel::Grid, 1)
        .bind("grid", grid)
        .counted_by(count)
        .set_list("sides", words[4..8].iter().copied())
        .set_list("threads", words[8..].iter().copied())
        .set("group_width", group[0]);
    Ok(())
}
