//! Kernels of the steps that operations share.

use super::{MAX_GRID_SIDE, Source, THREADS};

/// What the first half of a scan adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Terms {
    Words,
    /// One for each word that is not 0.
    Flags,
    FlagsOfAnyType,
}

/// What the second half writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scanned {
    InPlace,
    Apart,
    /// Those of the flags.
    Positions,
}

/// Each is described at the top of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PassKernel {
    Fill,
    FillElements,
    Copy,
    CopyElements,
    Sign,
    ScanTotals(Terms),
    ScanTiles(Scanned),
    Gather { any_type: bool },
    Offsets,
    Grid,
}

impl PassKernel {
    /// The elements that one workgroup fills, copies or gathers.
    pub(crate) const TILE: usize = THREADS * Self::ITEMS;
    const ITEMS: usize = 8;
    /// Those that one scans: the most that 16 KiB of workgroup memory allow.
    pub(crate) const SCAN_TILE: usize = THREADS * 13;

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Fill, Self::FillElements, Self::Copy, Self::CopyElements];
        all.extend([Self::Sign, Self::Offsets, Self::Grid]);
        all.extend([Terms::Words, Terms::Flags, Terms::FlagsOfAnyType].map(Self::ScanTotals));
        all.extend([Scanned::InPlace, Scanned::Apart, Scanned::Positions].map(Self::ScanTiles));
        all.extend([false, true].map(|any_type| Self::Gather { any_type }));
        all
    }

    pub(super) fn source(self) -> Source {
        let source = |path| Source::new(path, THREADS).constant("ITEMS", Self::ITEMS);
        let scan = |path, flags, any_type| {
            Source::new(path, THREADS)
                .constant("TILE", Self::SCAN_TILE)
                .constant("ITEMS", Self::SCAN_TILE / THREADS)
                .flag("FLAGS", flags)
                .flag("ANY_TYPE", any_type)
        };
        match self {
            Self::Fill | Self::Copy => source("passes/write").flag("COPY", self == Self::Copy),
            Self::FillElements | Self::CopyElements => source("passes/write_elements")
                .flag("COPY", self == Self::CopyElements)
                .flag("ANY_TYPE", true),
            Self::Sign => source("passes/sign"),
            Self::ScanTotals(terms) => {
                scan("passes/scan_totals", terms != Terms::Words, terms == Terms::FlagsOfAnyType)
            }
            Self::ScanTiles(scanned) => {
                scan("passes/scan_tiles", scanned == Scanned::Positions, false)
                    .flag("APART", scanned == Scanned::Apart)
            }
            Self::Gather { any_type } => source("passes/gather").flag("ANY_TYPE", any_type),
            Self::Offsets => source("passes/offsets").flag("ANY_TYPE", true),
            Self::Grid => source("passes/grid").constant("MAX_GRID_SIDE", MAX_GRID_SIDE),
        }
    }
}
