//! The work of a sort or an argsort, along any axis.

use super::key::Key;
use super::layout::Divided;
use super::options::Options;
use crate::error::{Result, check_at_most};
use crate::gpu::{Profile, Region, Work};
use crate::passes::fill;
use crate::passes::order::{self, Lines, Payload, Sorting, transpose};

/// Longer rows would pass the number of loop iterations that some drivers allow a thread.
const LONGEST_RANK_SORT: usize = 65_536;

impl<K: Key> Options<K> {
    /// The arguments are the keys, the payloads if any, and the layout's array.
    pub(super) fn plan_sort(
        &self,
        profile: &Profile,
        len: usize,
        with_payloads: bool,
    ) -> Result<Work> {
        profile.check_fits::<K>("keys", len)?;
        let mut work = Work::new();
        let keys = work.output::<K>("keys", len);
        let payloads = with_payloads.then(|| work.output::<u32>("payloads", len));
        let Divided { lines, strided, .. } = self.layout.divide(&mut work, len)?;
        let sorting = |keys, payloads: Option<Region>| {
            Sorting::in_place(
                self.order,
                lines,
                keys,
                payloads.map_or(Payload::None, Payload::Carried),
            )
        };
        let Some((line_len, stride)) = strided else {
            self.add_sort(&mut work, profile, sorting(keys, payloads))?;
            return Ok(work);
        };
        let key_rows = as_rows(&mut work, keys, line_len, stride);
        let payload_rows = payloads.map(|payloads| as_rows(&mut work, payloads, line_len, stride));
        let sorting = Sorting {
            spare_keys: Some(keys),
            spare_payloads: payloads,
            ..sorting(key_rows, payload_rows)
        };
        self.add_sort(&mut work, profile, sorting)?;
        for (rows, original) in [(key_rows, keys)].into_iter().chain(payload_rows.zip(payloads)) {
            transpose(&mut work, rows, original, stride, line_len);
        }
        Ok(work)
    }

    /// The arguments are the keys, the positions, and the layout's array.
    pub(super) fn plan_argsort(&self, profile: &Profile, len: usize) -> Result<Work> {
        profile.check_fits::<K>("keys", len)?;
        let mut work = Work::new();
        let keys = work.input::<K>("keys", len);
        let positions = work.output::<u32>("positions", len);
        let Divided { lines, strided, covered } = self.layout.divide(&mut work, len)?;
        if !covered {
            fill(&mut work, positions, 0);
        }
        let Some((line_len, stride)) = strided else {
            self.add_sort(
                &mut work,
                profile,
                Sorting::argsort(self.order, lines, keys, positions, self.origin),
            )?;
            return Ok(work);
        };
        let key_rows = as_rows(&mut work, keys, line_len, stride);
        let position_rows = work.scratch_like(positions);
        let payload = Payload::Numbered { positions: position_rows, origin: self.origin };
        let sorting = Sorting {
            spare_payloads: Some(positions),
            ..Sorting::in_place(self.order, lines, key_rows, payload)
        };
        self.add_sort(&mut work, profile, sorting)?;
        transpose(&mut work, position_rows, positions, stride, line_len);
        Ok(work)
    }

    fn add_sort(&self, work: &mut Work, profile: &Profile, sorting: Sorting) -> Result<()> {
        match sorting.lines {
            Lines::Rows(len) if self.by_ranks && sorting.keys.len() > 0 => {
                check_at_most(
                    "for `RankSort` (`Sort` and `Argsort` take any), the length of a row",
                    len,
                    LONGEST_RANK_SORT,
                )?;
                order::rank_sort(work, sorting, len);
            }
            _ => order::sort(work, profile, sorting),
        }
        Ok(())
    }
}

/// A copy in scratch, in which each line is a contiguous row.
pub(super) fn as_rows(work: &mut Work, array: Region, line_len: usize, stride: usize) -> Region {
    let rows = work.scratch_like(array);
    transpose(work, array, rows, line_len, stride);
    rows
}
