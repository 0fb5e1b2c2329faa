//! The work of sorts, ranks and top-k, along any axis.

mod layout;
mod ranks;
mod short_keys;
#[cfg(test)]
mod tests;
mod top_k;
mod transpose;

use layout::Divided;
pub(super) use layout::Layout;
use transpose::{as_rows, from_rows};

use crate::element::Format;
use crate::error::{Result, check_at_most};
use crate::passes::fill;
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Region, Work};

/// Longer rows would pass the number of loop iterations that some drivers allow a thread.
const LONGEST_RANK_SORT: usize = 65_536;

/// What the caller asked for, as plain data.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub order: Order,
    pub layout: Layout,
    /// The first position.
    pub origin: u32,
    /// Whether the rank sort is used at every length.
    pub by_ranks: bool,
}

impl Task {
    pub(super) fn sort(&self, work: &mut Work, len: usize, with_payloads: bool) -> Result<()> {
        let keys = self.declare_keys(work, len, Work::output)?;
        let payloads =
            with_payloads.then(|| work.output("payloads", Format::U32, len)).transpose()?;
        let words = self.widened(work, keys);
        self.sort_words(work, words, payloads).map(|()| self.pack(work, words, keys))
    }

    /// Short keys must fit a binding as words.
    fn declare_keys(
        &self,
        work: &mut Work,
        len: usize,
        declare: fn(&mut Work, &'static str, Format, usize) -> Result<Region>,
    ) -> Result<Region> {
        work.profile.check_fits("keys", self.widened_order().format, len)?;
        declare(work, "keys", self.order.format, len)
    }

    /// The keys as they are ordered, where they are only read.
    fn read_keys(&self, work: &mut Work, len: usize) -> Result<Region> {
        self.declare_keys(work, len, Work::input).map(|keys| self.widened(work, keys))
    }

    fn sort_words(&self, work: &mut Work, keys: Region, payloads: Option<Region>) -> Result<()> {
        let Divided { lines, strided, .. } = self.layout.divide(work, keys.len())?;
        let sorting = |keys, payloads: Option<Region>| {
            Sorting::in_place(
                self.widened_order(),
                lines,
                keys,
                payloads.map_or(Payload::None, Payload::Carried),
            )
        };
        let Some(shape) = strided else {
            return self.add_sort(work, sorting(keys, payloads));
        };
        let key_rows = as_rows(work, keys, shape);
        let payload_rows = payloads.map(|payloads| as_rows(work, payloads, shape));
        let sorting = sorting(key_rows, payload_rows);
        self.add_sort(
            work,
            Sorting { spare_keys: Some(keys), spare_payloads: payloads, ..sorting },
        )?;
        for (rows, original) in [(key_rows, keys)].into_iter().chain(payload_rows.zip(payloads)) {
            from_rows(work, rows, original, shape);
        }
        Ok(())
    }

    pub(super) fn argsort(&self, work: &mut Work, len: usize) -> Result<()> {
        let (order, keys) = (self.widened_order(), self.read_keys(work, len)?);
        let positions = work.output("positions", Format::U32, len)?;
        let Divided { lines, strided, covered } = self.layout.divide(work, len)?;
        if !covered {
            fill(work, positions, 0);
        }
        let Some(shape) = strided else {
            return self
                .add_sort(work, Sorting::argsort(order, lines, keys, positions, self.origin));
        };
        let (key_rows, position_rows) = (as_rows(work, keys, shape), work.scratch_like(positions));
        let payload = Payload::Numbered { positions: position_rows, origin: self.origin };
        let sorting = Sorting::in_place(order, lines, key_rows, payload);
        self.add_sort(work, Sorting { spare_payloads: Some(positions), ..sorting })?;
        from_rows(work, position_rows, positions, shape);
        Ok(())
    }

    fn add_sort(&self, work: &mut Work, sorting: Sorting) -> Result<()> {
        match sorting.lines {
            Lines::Rows(len) if self.by_ranks && sorting.keys.len() > 0 => {
                let what = "for `RankSort` (`Sort` and `Argsort` take any), the length of a row";
                check_at_most(what, len, LONGEST_RANK_SORT)?;
                order::rank_sort(work, sorting, len);
            }
            _ => order::sort(work, sorting),
        }
        Ok(())
    }
}
