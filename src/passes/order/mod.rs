//! Stable sorting of rows and segments of any length, and the choice of algorithm.

mod distribution;
mod merge;
mod radix;
mod rank_sort;
mod segments;
pub mod tuning;

pub(crate) use merge::longest_merged;
pub(crate) use radix::rows as radix_sort;
pub(crate) use rank_sort::rank_sort;

use crate::element::{Format, Kind};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::codes::{OrderField, PayloadKind};

/// A key type and a direction: the `order` of `wgsl/lib/keys.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub format: Format,
    pub descending: bool,
    pub nan_first: bool,
    /// The low bits that count.
    pub bits: u32,
}

impl Order {
    /// Rising `u64` keys.
    pub(crate) const WIDE: Self = Self::rising(Format::of::<u64>());

    /// By every bit, with NaN last.
    pub(crate) const fn rising(format: Format) -> Self {
        Self { format, descending: false, nan_first: false, bits: format.bits() }
    }

    /// Rising `u32` keys, by their low `bits`.
    pub(crate) const fn unsigned(bits: u32) -> Self {
        Self { bits, ..Self::rising(Format::U32) }
    }

    /// The order of these keys once they have been mapped.
    pub(crate) const fn mapped(self) -> Self {
        Self { bits: self.bits, ..Self::rising(Format { kind: Kind::Unsigned, ..self.format }) }
    }

    pub(crate) fn is_wide(self) -> bool {
        self.format.bits() == 64
    }
}

impl From<Order> for u32 {
    fn from(Order { format, descending, nan_first, bits }: Order) -> Self {
        let fields = [
            (OrderField::Float, format.is_float().into()),
            (OrderField::Signed, (format.kind != Kind::Unsigned).into()),
            (OrderField::Descending, descending.into()),
            (OrderField::NanFirst, nan_first.into()),
            (OrderField::Bit, bits),
        ];
        fields.into_iter().map(|(field, count)| u32::from(field) * count).sum()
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

impl Lines {
    fn count(self) -> Option<Region> {
        if let Self::Counted(count) = self { Some(count) } else { None }
    }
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

    /// Sets the parameters of `wgsl/sort/parts/payload.wgsl`.
    fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let kind = match self {
            Self::None => PayloadKind::None,
            Self::Carried(_) => PayloadKind::Carried,
            Self::Numbered { .. } => PayloadKind::Numbered,
        };
        dispatch.set("payload", kind).set("origin", self.origin())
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

/// Adds the fastest sort for these lines.
pub(crate) fn sort(work: &mut Work, sorting: Sorting) {
    let len = match sorting.lines {
        _ if sorting.keys.len() == 0 => return,
        Lines::Rows(len) if len <= work.knob(tuning::LONGEST_RANKED) => {
            return rank_sort(work, sorting, len);
        }
        Lines::Segments { offsets, longest } => {
            return segments::sort(work, sorting, offsets, longest);
        }
        Lines::Rows(len) => len,
        Lines::Counted(_) => sorting.keys.len(),
    };
    if len <= longest_merged(&work.profile, sorting.order) {
        merge::rows(work, sorting, len)
    } else if let Some(division) = distribution::Division::of(&work.profile, sorting, len) {
        distribution::sort(work, sorting, division)
    } else {
        radix::rows(work, sorting, len)
    }
}
