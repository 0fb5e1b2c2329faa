//! The work of sorts, ranks and top-k, along any axis.

mod layout;
mod ranks;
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
        let keys = work.output("keys", self.order.format, len)?;
        let payloads =
            with_payloads.then(|| work.output("payloads", Format::U32, len)).transpose()?;
        let Divided { lines, strided, .. } = self.layout.divide(work, len)?;
        let sorting = |keys, payloads: Option<Region>| {
            Sorting::in_place(
                self.order,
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
        let keys = work.input("keys", self.order.format, len)?;
        let positions = work.output("positions", Format::U32, len)?;
        let Divided { lines, strided, covered } = self.layout.divide(work, len)?;
        if !covered {
            fill(work, positions, 0);
        }
        let Some(shape) = strided else {
            return self
                .add_sort(work, Sorting::argsort(self.order, lines, keys, positions, self.origin));
        };
        let (key_rows, position_rows) = (as_rows(work, keys, shape), work.scratch_like(positions));
        let payload = Payload::Numbered { positions: position_rows, origin: self.origin };
        let sorting = Sorting::in_place(self.order, lines, key_rows, payload);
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
