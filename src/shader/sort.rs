//! Kernels that put keys in order.

use super::codes::{Code, Lanes, RankStep, SegmentStep, SelectStep};
use super::{PassKernel, Source, THREADS};

/// The values of one digit of the radix sort.
pub(crate) const DIGITS: usize = 256;
/// The most blocks of tiles that the radix scan takes.
pub(crate) const RADIX_BLOCKS: usize = 1024;

/// What the merge sort reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Merged {
    Keys,
    Pairs,
    /// Positions, leaving the keys as they are.
    Positions,
}

/// How the radix sort ranks the digits of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ranking {
    /// With no optional feature, in 16 KiB.
    Splits,
    Ballots {
        lanes: Lanes,
        threads: usize,
        items: usize,
    },
}

impl Ranking {
    pub(crate) const LARGE_THREADS: usize = 512;
    pub(crate) const LARGE_ITEMS: usize = 10;

    /// For subgroups of exactly 32. A larger tile writes longer runs, which memory prefers.
    pub(crate) fn large_ballots(threads: usize, items: usize) -> Self {
        Self::Ballots { lanes: Lanes::Exactly32, threads, items }
    }

    /// Within WebGPU's default limits.
    pub(crate) fn small_ballots(lanes: Lanes) -> Self {
        Self::Ballots { lanes, threads: 256, items: 14 }
    }

    fn threads_and_items(self) -> (usize, usize) {
        match self {
            Self::Splits => (256, 13),
            Self::Ballots { threads, items, .. } => (threads, items),
        }
    }

    pub(crate) fn tile(self) -> usize {
        let (threads, items) = self.threads_and_items();
        threads * items
    }
}

/// `wide` keys have 64 bits. Only the radix kernels gain from knowing that keys are not `floats`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SortKernel {
    RankSort { wide: bool },
    MergeSort { wide: bool, threads: usize, merged: Merged, segments: bool },
    Segments(SegmentStep),
    RadixCount { wide: bool, floats: bool, tile: usize },
    RadixScan,
    RadixScatter { wide: bool, floats: bool, payload: bool, ranking: Ranking },
    RadixMove { wide: bool, payload: bool, tile: usize },
    Transpose { wide: bool },
    Widen,
    Pack,
    Ranks { wide: bool, step: RankStep },
    Select { wide: bool, step: SelectStep },
}

impl SortKernel {
    /// The keys to a thread of the merge sort. With 256 threads they fit the default 16 KiB.
    pub(crate) fn merge_items(wide: bool) -> usize {
        if wide { 7 } else { 9 }
    }

    /// The workgroup sizes that the merge sort offers.
    pub(crate) fn merge_threads(wide: bool, segments: bool) -> &'static [usize] {
        if wide || segments { &[256, 512] } else { &[256, 512, 1024] }
    }

    pub(super) fn all() -> Vec<Self> {
        const EITHER: [bool; 2] = [false, true];
        let rankings = [
            Ranking::Splits,
            Ranking::large_ballots(Ranking::LARGE_THREADS, Ranking::LARGE_ITEMS),
            Ranking::small_ballots(Lanes::AtMost32),
            Ranking::small_ballots(Lanes::Any),
        ];
        let mut all = vec![Self::RadixScan, Self::Widen, Self::Pack];
        all.extend(SegmentStep::ALL.iter().copied().map(Self::Segments));
        for wide in EITHER {
            all.extend([Self::RankSort { wide }, Self::Transpose { wide }]);
            all.extend(RankStep::ALL.iter().map(|&step| Self::Ranks { wide, step }));
            all.extend(SelectStep::ALL.iter().map(|&step| Self::Select { wide, step }));
            for segments in EITHER {
                for &threads in Self::merge_threads(wide, segments) {
                    let kernel = |merged| Self::MergeSort { wide, threads, merged, segments };
                    all.extend([Merged::Keys, Merged::Pairs, Merged::Positions].map(kernel));
                }
            }
            for tile in rankings[..3].iter().map(|ranking| ranking.tile()) {
                all.extend(EITHER.map(|floats| Self::RadixCount { wide, floats, tile }));
                all.extend(EITHER.map(|payload| Self::RadixMove { wide, payload, tile }));
            }
            for ranking in rankings {
                for floats in EITHER {
                    let kernel = |payload| Self::RadixScatter { wide, floats, payload, ranking };
                    all.extend(EITHER.map(kernel));
                }
            }
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let keys = |path, threads, wide, floats| {
            Source::new(path, threads).flag("WIDE", wide).flag("FLOATS", floats)
        };
        let radix = |path, threads, wide, floats, tile| {
            keys(path, threads, wide, floats).constant("TILE", tile).constant("DIGITS", DIGITS)
        };
        match self {
            Self::RankSort { wide } => keys("sort/rank_sort", THREADS, wide, true),
            Self::MergeSort { wide, threads, merged, segments } => {
                keys("sort/merge_sort", threads, wide, true)
                    .constant("ITEMS", Self::merge_items(wide))
                    .flag("IN_PLACE", merged != Merged::Positions)
                    .flag("PAYLOAD", merged != Merged::Keys)
                    .flag("SEGMENTS", segments)
            }
            Self::Segments(step) => Source::new("sort/segments", THREADS).choice(step),
            Self::RadixCount { wide, floats, tile } => {
                radix("sort/radix_count", DIGITS, wide, floats, tile)
            }
            Self::RadixScan => Source::new("sort/radix_scan", THREADS)
                .constant("DIGITS", DIGITS)
                .constant("RUN", RADIX_BLOCKS / THREADS),
            Self::RadixScatter { wide, floats, payload, ranking } => {
                let (threads, items) = ranking.threads_and_items();
                let source = radix("sort/radix_scatter", threads, wide, floats, ranking.tile())
                    .constant("ITEMS", items)
                    .flag("PAYLOAD", payload);
                match ranking {
                    Ranking::Splits => source,
                    Ranking::Ballots { lanes, .. } => source.with_subgroups().choice(lanes),
                }
            }
            Self::RadixMove { wide, payload, tile } => {
                radix("sort/radix_move", THREADS, wide, false, tile).flag("PAYLOAD", payload)
            }
            Self::Transpose { wide } => keys("sort/transpose", THREADS, wide, false),
            Self::Widen => {
                keys("sort/widen", THREADS, false, true).constant("TILE", PassKernel::TILE)
            }
            Self::Pack => Source::new("sort/pack", THREADS).constant("TILE", PassKernel::TILE),
            Self::Ranks { wide, step } => keys("sort/ranks", THREADS, wide, true).choice(step),
            Self::Select { wide, step } => keys("sort/select", THREADS, wide, true).choice(step),
        }
    }
}
