//! Runs each block by one route, and compares it with its oracle.

use std::fmt::Debug;

use rankfold::{
    Compact, Context, Element, Fill, Gather, PrefixSum, SegmentOffsets, Skipped, UnsignedKey,
};

use super::oracle;
use crate::sums::drive::expected_skips;
use crate::support::{Guarded, Route, assert_same_bits, submit, wait};

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub gpu: &'a Context,
    pub route: Route,
    pub count: Option<u32>,
}

macro_rules! counted {
    ($block:expr, $case:expr) => {
        match $case.count {
            Some(count) => $block.count_from(&Guarded::new($case.gpu, &[count]).array),
            None => $block,
        }
    };
}

/// `start`, and then the rest of `old`.
fn over<T: Copy>(old: &[T], start: &[T]) -> Vec<T> {
    [start, &old[start.len()..]].concat()
}

impl Case<'_> {
    fn taken<T>(self, all: &[T]) -> &[T] {
        &all[..all.len().min(self.count.unwrap_or(u32::MAX) as usize)]
    }

    fn expect<T: Element>(self, actual: &[T], expected: &[T], what: impl Debug) {
        assert_same_bits(actual, expected, (self.route, self.count, what));
    }

    pub fn prefix_sum(
        self,
        values: &[u32],
        row_len: Option<usize>,
        inclusive: bool,
        in_place: bool,
    ) {
        let (gpu, expected) =
            (self.gpu, oracle::prefix_sums(self.taken(values), row_len, inclusive));
        let scan = row_len.into_iter().fold(counted!(PrefixSum::new(gpu), self), PrefixSum::rows);
        let scan = if inclusive { scan.inclusive() } else { scan };
        let old = if in_place { values.to_vec() } else { vec![7; values.len()] };
        let (sums, totals) = if self.route == Route::Recorded {
            let (sums, totals) = (Guarded::new(gpu, &old), Guarded::output(gpu, expected.1.len()));
            let record = |encoder: &mut _| match in_place {
                true => scan.record_in_place(encoder, &sums.array, Some(&totals.array)),
                false => {
                    let values = Guarded::new(gpu, values).array;
                    scan.record(encoder, &values, &sums.array, Some(&totals.array))
                }
            };
            submit(gpu, record).unwrap();
            (sums.read(), totals.read())
        } else {
            let mut sums = old.clone();
            let totals = wait(scan.run_into_async(values, &mut sums)).unwrap();
            (sums, totals)
        };
        let what = (values.len(), row_len, inclusive, in_place);
        self.expect(&sums, &over(&old, &expected.0), what);
        self.expect(&totals, &expected.1, what);
    }

    pub fn compact<T: Element>(self, flags: &[T]) {
        let (gpu, expected) = (self.gpu, oracle::flagged(self.taken(flags)));
        let compact = counted!(Compact::new(gpu), self);
        if self.route != Route::Recorded {
            return self.expect(&wait(compact.run_async(flags)).unwrap(), &expected, flags.len());
        }
        let (old, flags) = (vec![7; flags.len()], Guarded::new(gpu, flags).array);
        let (positions, found) = (Guarded::new(gpu, &old), Guarded::output(gpu, 1));
        submit(gpu, |encoder| compact.record(encoder, &flags, &positions.array, &found.array))
            .unwrap();
        self.expect(&positions.read(), &over(&old, &expected), flags.len());
        self.expect(&found.read(), &[expected.len() as u32], flags.len());
    }

    pub fn gather<T: Element>(self, old: &[T], values: &[T], indices: &[u32], width: usize) {
        let (gpu, mut results) = (self.gpu, old.to_vec());
        let gather = counted!(Gather::new(gpu).width(width).skip_bad(), self);
        let skipped = if self.route == Route::Recorded {
            let (on_gpu, report) = (Guarded::new(gpu, old), Guarded::output(gpu, 2));
            let (values, indices) =
                (Guarded::new(gpu, values).array, Guarded::new(gpu, indices).array);
            let gather = gather.report_into(&report.array);
            submit(gpu, |encoder| gather.record(encoder, &values, &indices, &on_gpu.array))
                .unwrap();
            results = on_gpu.read();
            Skipped::from(<[u32; 2]>::try_from(report.read()).unwrap())
        } else {
            wait(gather.run_into_async(values, indices, &mut results)).unwrap()
        };
        let (what, indices) = ((values.len(), indices.len(), width), self.taken(indices));
        self.expect(&results, &oracle::gathered(old, values, indices, width), what);
        assert_eq!((skipped.count, skipped.first), expected_skips(indices, values.len() / width));
    }

    pub fn offsets<K: UnsignedKey>(self, keys: &[K], shift: u32, segments: usize) {
        let (gpu, expected) = (self.gpu, oracle::offsets(self.taken(keys), shift, segments));
        let find = counted!(SegmentOffsets::new(gpu).shift(shift), self);
        let offsets = if self.route == Route::Recorded {
            let (keys, offsets) = (Guarded::new(gpu, keys), Guarded::output(gpu, segments + 1));
            submit(gpu, |encoder| find.record(encoder, &keys.array, &offsets.array)).unwrap();
            offsets.read()
        } else {
            wait(find.run_async(keys, segments)).unwrap()
        };
        self.expect(&offsets, &expected, (keys.len(), shift, segments));
    }

    pub fn fill<T: Element>(self, old: &[T], value: T) {
        let (array, fill) = (Guarded::new(self.gpu, old), counted!(Fill::new(self.gpu), self));
        submit(self.gpu, |encoder| fill.record(encoder, &array.array, value)).unwrap();
        self.expect(&array.read(), &over(old, &vec![value; self.taken(old).len()]), old.len());
    }
}
