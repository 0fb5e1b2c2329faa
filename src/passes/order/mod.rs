//! Stable sorting of rows and segments of any length, and the choice of algorithm.

mod check;
mod merge;
mod radix;
mod rank_sort;
mod segments;
mod select;
mod transpose;
pub mod tuning;

pub(crate) use check::plan_checked;
use merge::longest_merged;
pub(crate) use rank_sort::rank_sort;
pub(crate) use select::{Selection, select};
pub(crate) use transpose::transpose;

use crate::gpu::{Profile, Region, Work};

/// A key type and a direction: the `order` of `wgsl/lib/keys.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub wide: bool,
    pub float: bool,
    /// Floats are signed too.
    pub signed: bool,
    pub descending: bool,
    pub nan_first: bool,
    /// The low bits that count.
    pub bits: u32,
}

impl Order {
    /// Rising `u32` keys, by their low `bits`.
    pub(crate) const fn unsigned(bits: u32) -> Self {
        Self { wide: false, float: false, signed: false, descending: false, nan_first: false, bits }
    }

    /// The order of these keys once they have been mapped.
    pub(crate) const fn mapped(self) -> Self {
        Self { wide: self.wide, ..Self::unsigned(self.bits) }
    }

    pub(crate) fn word(self) -> u32 {
        let flags = [self.float, self.signed, self.descending, self.nan_first];
        flags
            .into_iter()
            .enumerate()
            .fold(self.bits << 8, |word, (bit, set)| word | u32::from(set) << bit)
    }
}

/// The parts of an array that are sorted, each on its own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lines {
    /// Rows of this length.
    Rows(usize),
    /// As many keys from the start as the one word of this region says, or all if it says more.
    Counted(Region),
    /// If the offsets fall or pass the end, nothing is sorted. No segment is longer than `longest`.
    Segments { offsets: Region, longest: usize },
}

/// The words that move with the keys.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Payload {
    None,
    Carried(Region),
    /// Each key's position in its line, from `origin`. What the region held is not read.
    Numbered {
        positions: Region,
        origin: u32,
    },
}

impl Payload {
    fn region(self) -> Option<Region> {
        match self {
            Self::None => None,
            Self::Carried(region) | Self::Numbered { positions: region, .. } => Some(region),
        }
    }

    fn is_numbered(self) -> bool {
        matches!(self, Self::Numbered { .. })
    }

    fn origin(self) -> u32 {
        if let Self::Numbered { origin, .. } = self { origin } else { 0 }
    }
}

/// One sort. Elements outside the lines are left alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sorting {
    pub order: Order,
    pub lines: Lines,
    pub keys: Region,
    /// If not, the keys are only read, and the payload must be numbered.
    pub in_place: bool,
    pub payload: Payload,
    /// Arrays like the keys and the payload that may be overwritten, to save scratch.
    pub spare_keys: Option<Region>,
    pub spare_payloads: Option<Region>,
}

impl Sorting {
    pub(crate) fn in_place(order: Order, lines: Lines, keys: Region, payload: Payload) -> Self {
        Self { order, lines, keys, in_place: true, payload, spare_keys: None, spare_payloads: None }
    }

    pub(crate) fn argsort(
        order: Order,
        lines: Lines,
        keys: Region,
        positions: Region,
        origin: u32,
    ) -> Self {
        Self {
            in_place: false,
            ..Self::in_place(order, lines, keys, Payload::Numbered { positions, origin })
        }
    }
}

/// Adds the fastest sort for these lines. Build the work inside [`plan_checked`] to allow subgroups.
pub(crate) fn sort(work: &mut Work, profile: &Profile, sorting: Sorting) {
    let total = sorting.keys.len();
    if total == 0 {
        return;
    }
    let longest_merged = longest_merged(profile, sorting.order.wide);
    match sorting.lines {
        Lines::Rows(len) if len <= profile.get(tuning::LONGEST_RANKED) as usize => {
            rank_sort(work, sorting, len)
        }
        Lines::Rows(len) if len <= longest_merged => merge::rows(work, profile, sorting, len),
        Lines::Rows(len) => radix::rows(work, profile, sorting, len),
        Lines::Counted(_) if total <= longest_merged => merge::rows(work, profile, sorting, total),
        Lines::Counted(_) => radix::rows(work, profile, sorting, total),
        Lines::Segments { offsets, longest } => {
            segments::sort(work, profile, sorting, offsets, longest)
        }
    }
}
