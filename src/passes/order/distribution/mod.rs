//! The distribution sort of one long line, in three trips through memory at any width of key.
//!
//! A sample gives an estimate of each key's quantile. Two splits by that estimate leave buckets that
//! fit a workgroup, which sorts them. Until the second split, the caller's arrays are only read, so
//! the GPU can still decline the keys, and leave them to the radix sort.

mod division;

pub(super) use division::Division;

use super::{Lines, Sorting, radix, tuning};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::DistributionKernel as Kernel;
use crate::shader::codes::Moved;
use crate::shader::distribution::{Block, SPACING, SURVEY_WORDS, TABLE_WORDS};
use crate::shader::sort::DIGITS;

/// Which of the two splits.
const FIRST: usize = 0;
const SECOND: usize = 1;

pub(super) fn sort(work: &mut Work, sorting: Sorting, division: Division) {
    let (survey, varying_digits) = (work.scratch(SURVEY_WORDS), work.scratch(1));
    // The one kernel whose time tells the device's pace, whichever sort runs.
    let pacer = Kernel::Count { wide: sorting.order.is_wide(), tile: division.tile };
    work.scope(|work| {
        let steps = Steps::new(work, sorting, division, survey);
        steps.estimate(work, varying_digits);
        steps.count(work, FIRST).with_shortcuts();
        work.unless_idle(pacer, |work| {
            steps.find_parts(work);
            steps.scatter(work, FIRST);
            steps.count(work, SECOND);
            steps.find_batches(work);
            steps.scatter(work, SECOND);
            steps.sort_batches(work);
        });
    });
    let declined = Sorting { lines: Lines::Counted(survey.slice(0, 1)), ..sorting };
    work.unless_idle(pacer, |work| {
        radix::rows_with(work, declined, sorting.keys.len(), Some(varying_digits))
    });
}

/// The arrays that the kernels share.
struct Steps {
    sorting: Sorting,
    division: Division,
    wide: bool,
    /// Before, between and after the splits.
    keys: [Region; 3],
    /// The positions between the splits; of pairs, each with its payload.
    parted_payloads: Option<Region>,
    survey: Region,
    table: Region,
    cursors: [Region; 2],
    tiles: Region,
    batches: Region,
}

impl Steps {
    fn new(work: &mut Work, sorting: Sorting, division: Division, survey: Region) -> Self {
        let keys = sorting.keys;
        // In the radix sort's order, so that the two share their buffers.
        let parted_payloads = sorting.payload.region().map(|payloads| match division.moved {
            Moved::Pairs => work.scratch(2 * keys.len()),
            _ => sorting.spare_payloads.unwrap_or_else(|| work.scratch_like(payloads)),
        });
        let last_keys = if sorting.in_place { keys } else { work.scratch_like(keys) };
        let parted_keys = sorting.spare_keys.unwrap_or_else(|| work.scratch_like(keys));
        Self {
            sorting,
            division,
            wide: sorting.order.is_wide(),
            keys: [keys, parted_keys, last_keys],
            parted_payloads,
            survey,
            cursors: [DIGITS / 8 * SPACING, division.parts * DIGITS].map(|len| work.scratch(len)),
            table: work.scratch(TABLE_WORDS),
            tiles: work.scratch(4 * division.tiles()[SECOND]),
            batches: work.scratch(2 * (1 + division.most_batches())),
        }
    }

    fn dispatch<'a>(&self, work: &'a mut Work, kernel: Kernel, groups: usize) -> &'a mut Dispatch {
        work.dispatch(kernel, groups).bind("survey", self.survey)
    }

    fn estimate(&self, work: &mut Work, varying_digits: Region) {
        let Self { sorting: Sorting { order, keys, lines, .. }, division, wide, .. } = *self;
        // The second split has no use for its counts yet.
        let hits = self.cursors[SECOND];
        self.dispatch(work, Kernel::Survey { wide }, division.parts)
            .bind("hits", hits)
            .bind("keys", keys)
            .counted_by(lines.count())
            .bind("table", self.table)
            .bind("cursors", self.cursors[FIRST])
            .bind("batches", self.batches)
            .bind("varying_digits", varying_digits)
            .set("order", order)
            .set("len", keys.len());
        let groups = division.sample_groups();
        self.dispatch(work, Kernel::Sample { wide }, groups)
            .bind("keys", keys)
            .bind("table", self.table)
            .bind("hits", hits)
            .set("order", order)
            .set("hit_slots", hits.len());
        let copies = work.knob(if wide { tuning::MOST_WIDE_COPIES } else { tuning::MOST_COPIES });
        self.dispatch(work, Kernel::Table, 1)
            .bind("table", self.table)
            .set("parts", division.parts)
            .set("samples", groups * Block::SAMPLE.len())
            .set("hit_slots", hits.len())
            .set("batch_len", division.batch.len())
            .set("copies", copies)
            .set("integer_bits", if order.format.is_float() { 0 } else { order.format.bits() });
    }

    /// Gives what `wgsl/sort/distribution/parts/digits.wgsl` declares.
    fn splitting<'a>(&self, work: &'a mut Work, kernel: Kernel, split: usize) -> &'a mut Dispatch {
        let bits = self.division.bucket_bits;
        self.dispatch(work, kernel, self.division.tiles()[split])
            .bind("keys", self.keys[split])
            .bind("table", self.table)
            .bind("tiles", [Region::EMPTY, self.tiles][split])
            .bind("cursors", self.cursors[split])
            .set("order", self.sorting.order)
            .set("digit_shift", [24, 24 - bits][split])
            .set("digit_mask", [DIGITS, 1 << bits][split] - 1)
            .set("is_second", split == SECOND)
    }

    fn count<'a>(&self, work: &'a mut Work, split: usize) -> &'a mut Dispatch {
        let Sorting { order, in_place, .. } = self.sorting;
        let ties_can_differ = order.format.is_float() || order.bits < order.format.bits();
        self.splitting(work, Kernel::Count { wide: self.wide, tile: self.division.tile }, split)
            .set("marks_ties", split == FIRST && in_place && ties_can_differ)
    }

    fn find_parts(&self, work: &mut Work) {
        let Division { tile, batch, parts, bucket_bits, .. } = self.division;
        self.dispatch(work, Kernel::Parts, parts)
            .bind("cursors", self.cursors[FIRST])
            .bind("bucket_counts", self.cursors[SECOND])
            .bind("tiles", self.tiles)
            .set("parts", parts)
            .set("tile_len", tile.len())
            .set("tiles", self.division.tiles()[SECOND])
            .set("longest_part", batch.len() << bucket_bits);
    }

    /// Pairs have no room for both words after the second split, which gives each key's place before it.
    fn scatter(&self, work: &mut Work, split: usize) {
        let Division { moved, tile, .. } = self.division;
        let (payloads, parted) = (self.sorting.payload.region(), self.parted_payloads);
        let (moved, from) = match (moved, split) {
            (Moved::Pairs, FIRST) => (moved, payloads),
            (Moved::Positions, SECOND) => (moved, parted),
            (Moved::Pairs | Moved::Positions, _) => (Moved::Positions, Some(Region::EMPTY)),
            (Moved::Keys, _) => (moved, None),
        };
        let scatter = self
            .splitting(work, Kernel::Scatter { wide: self.wide, tile, moved }, split)
            .effort(4 * tile.items)
            .bind("sorted_keys", self.keys[split + 1])
            .bind("payloads", from)
            .bind("sorted_payloads", [parted, payloads][split]);
        if moved == Moved::Positions {
            scatter.set("numbers", from == Some(Region::EMPTY));
        }
    }

    fn find_batches(&self, work: &mut Work) {
        self.dispatch(work, Kernel::Batches, self.division.parts)
            .bind("part_cursors", self.cursors[FIRST])
            .bind("cursors", self.cursors[SECOND])
            .bind("batches", self.batches)
            .set("parts", self.division.parts)
            .set("most_batches", self.division.most_batches())
            .set("batch_len", self.division.batch.len());
    }

    fn sort_batches(&self, work: &mut Work) {
        let Sorting { order, payload, in_place, .. } = self.sorting;
        let Division { moved, batch, .. } = self.division;
        let kernel = Kernel::Cells { wide: self.wide, batch, moved };
        self.dispatch(work, kernel, self.division.most_batches())
            .effort(2 * batch.items)
            .bind("batches", self.batches)
            .bind("cursors", self.cursors[FIRST])
            .bind("keys", self.keys[2])
            .bind("payloads", payload.region())
            .bind("pairs", self.parted_payloads.filter(|_| moved == Moved::Pairs))
            .set("order", order)
            .set("write_keys", in_place)
            .set("origin", payload.origin());
    }
}
