//! The device-wide radix sort: for each 8 bits, lowest first, count, scan and scatter.
//!
//! No workgroup waits for another, since some GPUs promise no forward progress.

use super::{Lines, Payload, Sorting, tuning};
use crate::passes::fill;
use crate::plan::{Dispatch, Profile, Region, Work};
use crate::shader::codes::{Lanes, LineKind};
use crate::shader::sort::{DIGITS, RADIX_BLOCKS, Ranking, SortKernel};

/// The ballots that this device could use, once they have passed their trial.
fn ballots(profile: &Profile) -> Option<Ranking> {
    let (threads, items) = (profile.get(tuning::RADIX_THREADS), profile.get(tuning::RADIX_ITEMS));
    let large_fits =
        threads <= profile.max_threads && 4 * (threads * items + DIGITS) <= profile.workgroup_bytes;
    Some(match profile.subgroup_sizes? {
        (..4, _) | (_, 129..) => return None,
        _ if profile.get(tuning::ANY_SUBGROUP_SIZE) != 0 => Ranking::small_ballots(Lanes::Any),
        (32, 32) if large_fits => Ranking::large_ballots(threads, items),
        (_, ..=32) => Ranking::small_ballots(Lanes::AtMost32),
        _ => Ranking::small_ballots(Lanes::Any),
    })
}

/// Ballots, if every kernel with them that this sort needs is trusted.
pub(super) fn ranking(profile: &Profile, sorting: Sorting) -> Ranking {
    let (wide, floats) = (sorting.order.is_wide(), sorting.order.format.is_float());
    let payload = sorting.payload.region().is_some();
    let is_trusted = |&ranking: &Ranking| {
        let trusts =
            |floats| profile.trusts(SortKernel::RadixScatter { wide, floats, payload, ranking });
        // Floats that are only read become integers in the first pass.
        trusts(floats) && trusts(floats && sorting.in_place)
    };
    ballots(profile).filter(is_trusted).unwrap_or(Ranking::Splits)
}

/// How the lines are cut into tiles: see `wgsl/sort/parts/radix_tiles.wgsl`.
#[derive(Clone, Copy)]
struct Tiling {
    line_kind: LineKind,
    bounds: Region,
    len: usize,
    tile_len: usize,
    row_tiles: usize,
    tiles: usize,
}

impl Tiling {
    fn scans(self, work: &Work) -> bool {
        self.tiles >= work.knob(tuning::RADIX_SCAN_TILES)
    }

    /// The tiles of a block, and the blocks.
    fn blocks(self, work: &Work) -> [usize; 2] {
        let most =
            if self.scans(work) { RADIX_BLOCKS } else { work.knob(tuning::RADIX_FEW_BLOCKS) };
        let block_tiles = (self.tiles + 1).div_ceil(most);
        [block_tiles, self.tiles / block_tiles + 1]
    }

    /// Gives what `wgsl/sort/parts/radix_lines.wgsl` declares.
    fn on_lines(self, work: &mut Work, kernel: SortKernel, groups: usize) -> &mut Dispatch {
        let [block_tiles, blocks] = self.blocks(work);
        work.dispatch(kernel, groups)
            .bind("bounds", self.bounds)
            .set("line_kind", self.line_kind)
            .set("tiles", self.tiles)
            .set("tile_len", self.tile_len)
            .set("block_tiles", block_tiles)
            .set("most_spread", (blocks - 1) * self.tile_len)
    }

    fn dispatch(
        self,
        work: &mut Work,
        kernel: SortKernel,
        groups: usize,
        keys: Region,
    ) -> &mut Dispatch {
        self.on_lines(work, kernel, groups)
            .bind("keys", keys)
            .set("len", self.len)
            .set("row_tiles", self.row_tiles)
    }
}

pub(crate) fn rows(work: &mut Work, sorting: Sorting, len: usize) {
    rows_with(work, sorting, len, None)
}

/// A word of `zeros` spares it a dispatch.
pub(super) fn rows_with(work: &mut Work, sorting: Sorting, len: usize, zeros: Option<Region>) {
    let (line_kind, bounds) = match sorting.lines {
        Lines::Counted(count) => (LineKind::Counted, count),
        _ => (LineKind::Rows, Region::EMPTY),
    };
    let tile_len = ranking(&work.profile, sorting).tile();
    let row_tiles = len.div_ceil(tile_len);
    let tiles = sorting.keys.len() / len * row_tiles;
    passes(work, sorting, Tiling { line_kind, bounds, len, tile_len, row_tiles, tiles }, zeros);
}

pub(super) fn segments(work: &mut Work, sorting: Sorting, bounds: Region, tiles: usize) {
    let (line_kind, tile_len) = (LineKind::Segments, ranking(&work.profile, sorting).tile());
    passes(
        work,
        sorting,
        Tiling { line_kind, bounds, len: 0, tile_len, row_tiles: 1, tiles },
        None,
    );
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

fn passes(work: &mut Work, sorting: Sorting, tiling: Tiling, zeros: Option<Region>) {
    let ranking = ranking(&work.profile, sorting);
    let Sorting { mut order, mut payload, .. } = sorting;
    let (wide, tile) = (order.is_wide(), ranking.tile());
    let pass_count = order.bits.div_ceil(8).max(1) as usize;
    let sides = route(work, sorting, pass_count);

    let (scans, [block_tiles, blocks]) = (tiling.scans(work), tiling.blocks(work));
    let before_tile = work.scratch((tiling.tiles + 1) * DIGITS);
    let before_block = work.scratch(blocks * DIGITS);
    let write = |dispatch: &mut Dispatch, from: Side, to: Side, payload: bool| {
        dispatch
            .bind("sorted_keys", to.keys)
            .bind("payloads", payload.then_some(from.payloads))
            .bind("sorted_payloads", payload.then_some(to.payloads));
    };

    if sides[0].keys != sorting.keys {
        let payload = matches!(payload, Payload::Carried(_));
        let kernel = SortKernel::RadixMove { wide, payload, tile };
        write(
            tiling.dispatch(work, kernel, tiling.tiles, sides[1].keys),
            sides[1],
            sides[0],
            payload,
        );
    }
    // Finding the digits that need no pass takes a dispatch more, which a short sort of narrow keys would feel.
    let varying = zeros.unwrap_or_else(|| {
        let words = if pass_count > 1 && (wide || scans) { work.scratch(1) } else { Region::EMPTY };
        fill(work, words, 0);
        words
    });
    let informed = if varying.len() > 0 { (1 << pass_count) - 1 } else { 0 };
    // A pass that numbers the keys, or that ends in another array than it began in, must run.
    let mut optional = informed & !usize::from(payload.is_numbered());
    if !sorting.in_place {
        optional &= informed >> 1;
    }

    let pacer = SortKernel::RadixCount { wide, floats: order.format.is_float(), tile };
    for (pass, &[from, to]) in sides.array_windows().enumerate() {
        let floats = order.format.is_float();
        // Floats that nobody reads afterwards are mapped once, and are plain integers from then on.
        let written = if floats && !sorting.in_place { order.mapped() } else { order };
        let digit = |dispatch: &mut Dispatch, is_informed: bool| {
            dispatch
                .bind("before_tile", before_tile)
                .bind("before_block", before_block)
                .bind("varying_digits", if is_informed { varying } else { Region::EMPTY })
                .set("informed", if is_informed { informed } else { 0 })
                .set("optional", optional)
                .set("shift", 8 * pass)
                .set("order", order);
        };
        let count = |work: &mut Work| {
            let found = if pass == 0 { varying } else { Region::EMPTY };
            let count = tiling
                .dispatch(work, SortKernel::RadixCount { wide, floats, tile }, blocks, from.keys)
                .effort(block_tiles * tile / DIGITS)
                .bind("found_varying", found)
                .set("finds_varying", found.len() > 0);
            digit(count, pass > 0);
        };
        if pass == 0 {
            count(work);
        }
        work.unless_idle(pacer, |work| {
            if pass > 0 {
                count(work);
            }
            tiling
                .on_lines(work, SortKernel::RadixScan, if scans { DIGITS / 4 } else { 0 })
                .bind("before_block", before_block);
            let has_payload = payload.region().is_some();
            let kernel = SortKernel::RadixScatter { wide, floats, payload: has_payload, ranking };
            let scatter = payload
                .set_on(tiling.dispatch(work, kernel, tiling.tiles, from.keys))
                .effort(4 * tile / DIGITS)
                .set("unscanned_blocks", if scans { 0 } else { blocks })
                .set("written_order", written)
                .set("write_keys", to.keys.len() > 0);
            digit(scatter, true);
            write(scatter, from, to, has_payload);
        });
        (order, payload) = (written, payload.region().map_or(Payload::None, Payload::Carried));
    }
}
