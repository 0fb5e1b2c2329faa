//! Kernels of the steps that operations share.

use super::{Source, THREADS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PassKernel {
    Fill,
    FillElements,
    Copy,
    Sign,
    /// The total of each tile.
    ScanTotals,
    /// The exclusive prefix sums within each tile, starting from `tile_starts` if `seeded`.
    ScanTiles {
        seeded: bool,
    },
}

impl PassKernel {
    /// The words that one workgroup of any of these kernels takes.
    pub(crate) const TILE: usize = THREADS * Self::ITEMS;
    const ITEMS: usize = 8;

    pub(super) fn all() -> Vec<Self> {
        vec![
            Self::Fill,
            Self::FillElements,
            Self::Copy,
            Self::Sign,
            Self::ScanTotals,
            Self::ScanTiles { seeded: false },
            Self::ScanTiles { seeded: true },
        ]
    }

    pub(super) fn source(self) -> Source {
        let source = |path| Source::new(path, THREADS).constant("ITEMS", Self::ITEMS);
        match self {
            Self::Fill | Self::Copy => source("passes/write").flag("COPY", self == Self::Copy),
            Self::FillElements => source("passes/fill_elements"),
            Self::Sign => source("passes/sign"),
            Self::ScanTotals | Self::ScanTiles { .. } => source("passes/scan")
                .flag("TOTALS", self == Self::ScanTotals)
                .flag("SEEDED", self == Self::ScanTiles { seeded: true }),
        }
    }
}
