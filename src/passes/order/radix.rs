//! The device-wide radix sort: for each 8 bits, lowest first, count, scan and scatter.
//!
//! No workgroup waits for another, since some GPUs promise no forward progress.

use super::{Lines, Order, Payload, Sorting, tuning};
use crate::gpu::{Dispatch, Profile, Region, Work};
use crate::shader::sort::{Lanes, RADIX_BLOCKS, Ranking, SortKernel};

const DIGITS: usize = 256;

/// The ballots that this device could use, once they have passed their check.
pub(super) fn ballots(profile: &Profile) -> Option<Ranking> {
    let (threads, items) = (profile.get(tuning::RADIX_THREADS), profile.get(tuning::RADIX_ITEMS));
    let large_fits = threads <= profile.max_threads
        && 4 * (threads * items + DIGITS as u32) <= profile.workgroup_bytes;
    Some(match profile.subgroup_sizes? {
        (..4, _) | (_, 129..) => return None,
        _ if profile.get(tuning::ANY_SUBGROUP_SIZE) != 0 => Ranking::small_ballots(Lanes::Any),
        (32, 32) if large_fits => Ranking::large_ballots(threads, items),
        (_, ..=32) => Ranking::small_ballots(Lanes::AtMost32),
        _ => Ranking::small_ballots(Lanes::Any),
    })
}

pub(super) fn ranking(profile: &Profile) -> Ranking {
    ballots(profile).filter(|_| profile.subgroup_sorts_checked).unwrap_or(Ranking::Splits)
}

/// How the lines are cut into tiles: see `wgsl/sort/radix_tiles.wgsl`.
#[derive(Clone, Copy)]
struct Tiling {
    line_kind: u32,
    bounds: Region,
    len: usize,
    row_tiles: usize,
    tiles: usize,
}

pub(super) fn rows(work: &mut Work, profile: &Profile, sorting: Sorting, len: usize) {
    let (line_kind, bounds) =
        if let Lines::Counted(count) = sorting.lines { (1, count) } else { (0, Region::EMPTY) };
    let row_tiles = len.div_ceil(ranking(profile).tile() as usize);
    let tiles = sorting.keys.len() / len * row_tiles;
    passes(work, profile, sorting, Tiling { line_kind, bounds, len, row_tiles, tiles });
}

pub(super) fn segments(
    work: &mut Work,
    profile: &Profile,
    sorting: Sorting,
    bounds: Region,
    tiles: usize,
) {
    passes(work, profile, sorting, Tiling { line_kind: 2, bounds, len: 0, row_tiles: 1, tiles });
}

/// The arrays that one pass reads or writes.
#[derive(Clone, Copy)]
struct Side {
    keys: Region,
    payloads: Region,
}

/// The sides that the passes go through: each pass reads one and writes the next.
fn route(work: &mut Work, sorting: Sorting, passes: usize) -> Vec<Side> {
    let mut spare =
        |needed: bool, offered: Option<Region>, like: Region| match needed && like.len() > 0 {
            true => offered.unwrap_or_else(|| work.scratch_like(like)),
            false => Region::EMPTY,
        };
    let payloads = sorting.payload.region().unwrap_or(Region::EMPTY);
    let numbered = sorting.payload.is_numbered();
    let payloads = [payloads, spare(passes > 1 || !numbered, sorting.spare_payloads, payloads)];
    let keys = match sorting.in_place {
        true => [sorting.keys, spare(true, sorting.spare_keys, sorting.keys)],
        false => [
            spare(passes > 2, None, sorting.keys),
            spare(passes > 1, sorting.spare_keys, sorting.keys),
        ],
    };
    // Counted from the end, so that the last pass writes the caller's arrays.
    let mut sides: Vec<Side> = (0..=passes)
        .rev()
        .map(|left| Side { keys: keys[left % 2], payloads: payloads[left % 2] })
        .collect();
    if numbered {
        sides[0].payloads = Region::EMPTY;
    }
    if !sorting.in_place {
        (sides[0].keys, sides[passes].keys) = (sorting.keys, Region::EMPTY);
    }
    sides
}

fn passes(work: &mut Work, profile: &Profile, sorting: Sorting, tiling: Tiling) {
    let ranking = ranking(profile);
    let Sorting { mut order, payload, .. } = sorting;
    let (wide, tile) = (order.wide, ranking.tile());
    let sides = route(work, sorting, order.bits.div_ceil(8).max(1) as usize);

    let scans = tiling.tiles >= profile.get(tuning::RADIX_SCAN_TILES) as usize;
    let most_blocks =
        if scans { RADIX_BLOCKS } else { profile.get(tuning::RADIX_FEW_BLOCKS) as usize };
    let block_tiles = (tiling.tiles + 1).div_ceil(most_blocks);
    let blocks = tiling.tiles / block_tiles + 1;
    let before_tile = work.scratch::<u32>((tiling.tiles + 1) * DIGITS);
    let before_block = work.scratch::<u32>(blocks * DIGITS);
    let describe = |dispatch: &mut Dispatch,
                    pass: usize,
                    [from, to]: [Side; 2],
                    [order, written]: [Order; 2]| {
        dispatch
            .bind("bounds", tiling.bounds)
            .bind("keys", from.keys)
            .bind("payloads", from.payloads)
            .bind("sorted_keys", to.keys)
            .bind("sorted_payloads", to.payloads)
            .bind("before_tile", before_tile)
            .bind("before_block", before_block)
            .set("line_kind", tiling.line_kind)
            .set("len", tiling.len)
            .set("row_tiles", tiling.row_tiles)
            .set("tiles", tiling.tiles)
            .set("block_tiles", block_tiles)
            .set("unscanned_blocks", if scans { 0 } else { blocks })
            .set("shift", 8 * pass)
            .set("order", order.word())
            .set("written_order", written.word())
            .set("write_keys", to.keys.len() > 0)
            .set("numbered", pass == 0 && payload.is_numbered())
            .set("origin", payload.origin());
    };

    if sides[0].keys != sorting.keys {
        let kernel =
            SortKernel::RadixMove { wide, payload: matches!(payload, Payload::Carried(_)), tile };
        describe(work.dispatch(kernel, tiling.tiles), 0, [sides[1], sides[0]], [order; 2]);
    }
    for (pass, pair) in sides.windows(2).enumerate() {
        let (pair, floats) = ([pair[0], pair[1]], order.float);
        // Floats that nobody reads afterwards are mapped once, and are plain integers from then on.
        let written = if floats && !sorting.in_place { order.mapped() } else { order };
        describe(
            work.dispatch(SortKernel::RadixCount { wide, floats, tile }, blocks),
            pass,
            pair,
            [order, written],
        );
        work.dispatch(SortKernel::RadixScan, if scans { DIGITS / 4 } else { 0 })
            .bind("before_block", before_block)
            .set("blocks", blocks);
        let scatter =
            SortKernel::RadixScatter { wide, floats, payload: payload.region().is_some(), ranking };
        describe(work.dispatch(scatter, tiling.tiles), pass, pair, [order, written]);
        order = written;
    }
}
