//! The device-wide prefix sum: the total of each tile, a scan of those, and then each tile from its start.
//!
//! That reads the values twice, but no workgroup waits for another.

use crate::element::Format;
use crate::plan::{Region, Work};
use crate::shader::{PassKernel, Scanned, THREADS, Terms};

/// Wrapping sums of words.
#[derive(Clone, Copy)]
pub(crate) struct Scan {
    pub values: Region,
    /// These may be the values.
    pub sums: Region,
    pub row_len: usize,
    pub is_inclusive: bool,
    /// One for each row.
    pub totals: Option<Region>,
    pub count: Option<Region>,
}

fn tiles(values: Region) -> usize {
    values.len().div_ceil(PassKernel::SCAN_TILE)
}

/// Replaces each word by the wrapping sum of those before it.
pub(crate) fn scan(work: &mut Work, values: Region) {
    let row_len = values.len();
    Scan { values, sums: values, row_len, is_inclusive: false, totals: None, count: None }
        .add_to(work);
}

impl Scan {
    pub(crate) fn add_to(self, work: &mut Work) {
        let Self { values, sums, row_len, is_inclusive, totals, count } = self;
        let (tiles, totals) = (tiles(values), totals.unwrap_or(Region::EMPTY));
        let [starts, notes] =
            [(); 2].map(|()| if tiles > 1 { work.scratch(tiles) } else { Region::EMPTY });
        if tiles > 1 {
            work.dispatch(PassKernel::ScanTotals(Terms::Words), tiles)
                .bind("values", values)
                .bind("tile_totals", starts)
                .bind("notes", notes)
                .counted_by(count)
                .set("len", values.len())
                .set("tiles", tiles)
                .set("row_len", row_len);
            scan(work, starts);
        }
        let scanned = if sums == values { Scanned::InPlace } else { Scanned::Apart };
        work.dispatch(PassKernel::ScanTiles(scanned), tiles.max(totals.len().min(1)))
            .bind("values", (sums != values).then_some(values))
            .bind("results", sums)
            .bind("tile_starts", starts)
            .bind("notes", notes)
            .bind("totals", totals)
            .counted_by(count)
            .set("len", values.len())
            .set("row_len", row_len)
            .set("inclusive", is_inclusive)
            .set("has_totals", totals.len() > 0);
    }
}

/// Lists the positions of the flags that are not 0, and counts them in the one word of `total`.
pub(crate) fn compact(
    work: &mut Work,
    flags: Region,
    format: Format,
    [positions, total]: [Region; 2],
    count: Option<Region>,
) {
    let (tiles, is_word) = (tiles(flags), format.bytes == 4);
    let [starts, bits] = [tiles.max(1), tiles * THREADS].map(|len| work.scratch(len));
    let terms = if is_word { Terms::Flags } else { Terms::FlagsOfAnyType };
    work.dispatch(PassKernel::ScanTotals(terms), tiles)
        .with(|totals| if is_word { totals } else { totals.value_format(format) })
        .bind("values", flags)
        .bind("tile_totals", starts)
        .bind("notes", bits)
        .counted_by(count)
        .set("len", flags.len())
        .set("tiles", tiles)
        .set("upper_bits", u32::MAX >> u8::from(format.is_float()));
    if tiles > 1 {
        scan(work, starts);
    }
    work.dispatch(PassKernel::ScanTiles(Scanned::Positions), tiles.max(1))
        .bind("results", positions)
        .bind("tile_starts", starts)
        .bind("notes", bits)
        .bind("totals", total)
        .counted_by(count)
        .set("len", flags.len())
        .set("has_totals", true);
}
