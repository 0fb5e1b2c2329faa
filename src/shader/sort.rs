//! Kernels that put keys in order.

use super::Source;

/// The threads of a workgroup, wherever a variant does not choose.
pub(crate) const THREADS: usize = 256;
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
        threads: u32,
        items: u32,
    },
}

/// What is known of the subgroup size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lanes {
    Exactly32,
    AtMost32,
    Any,
}

impl Ranking {
    pub(crate) const LARGE_THREADS: u32 = 512;
    pub(crate) const LARGE_ITEMS: u32 = 10;

    /// For subgroups of exactly 32. A larger tile writes longer runs, which memory prefers.
    pub(crate) fn large_ballots(threads: u32, items: u32) -> Self {
        Self::Ballots { lanes: Lanes::Exactly32, threads, items }
    }

    /// Within WebGPU's default limits.
    pub(crate) fn small_ballots(lanes: Lanes) -> Self {
        Self::Ballots { lanes, threads: 256, items: 14 }
    }

    fn threads_and_items(self) -> (u32, u32) {
        match self {
            Self::Splits => (256, 13),
            Self::Ballots { threads, items, .. } => (threads, items),
        }
    }

    pub(crate) fn tile(self) -> u32 {
        let (threads, items) = self.threads_and_items();
        threads * items
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SegmentStep {
    Check,
    Windows,
    Tiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RankStep {
    Map,
    Heads,
    Assign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SelectStep {
    Best,
    Gather,
    Take,
}

/// `wide` keys have 64 bits. Only the radix kernels gain from knowing that keys are not `floats`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SortKernel {
    RankSort { wide: bool },
    MergeSort { wide: bool, threads: u32, merged: Merged, segments: bool },
    Segments(SegmentStep),
    RadixCount { wide: bool, floats: bool, tile: u32 },
    RadixScan,
    RadixScatter { wide: bool, floats: bool, payload: bool, ranking: Ranking },
    RadixMove { wide: bool, payload: bool, tile: u32 },
    Transpose { wide: bool },
    Ranks { wide: bool, step: RankStep },
    Select { wide: bool, step: SelectStep },
}

impl SortKernel {
    /// The keys to a thread of the merge sort. With 256 threads they fit the default 16 KiB.
    pub(crate) fn merge_items(wide: bool) -> u32 {
        if wide { 7 } else { 9 }
    }

    /// The workgroup sizes that the merge sort offers.
    pub(crate) fn merge_threads(wide: bool, segments: bool) -> &'static [u32] {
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
        let mut all = vec![Self::RadixScan];
        all.extend(
            [SegmentStep::Check, SegmentStep::Windows, SegmentStep::Tiles].map(Self::Segments),
        );
        for wide in EITHER {
            all.extend([Self::RankSort { wide }, Self::Transpose { wide }]);
            all.extend(
                [RankStep::Map, RankStep::Heads, RankStep::Assign]
                    .map(|step| Self::Ranks { wide, step }),
            );
            all.extend(
                [SelectStep::Best, SelectStep::Gather, SelectStep::Take]
                    .map(|step| Self::Select { wide, step }),
            );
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
                    all.extend(EITHER.map(|payload| Self::RadixScatter {
                        wide,
                        floats,
                        payload,
                        ranking,
                    }));
                }
            }
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let keys = |wide, floats| {
            Source::new().flag("WIDE", wide).flag("FLOATS", floats).include(wgsl!("lib/keys.wgsl"))
        };
        let any_keys = |wide| keys(wide, true).constant("THREADS", THREADS as u32);
        let radix = |wide, floats, tile| {
            keys(wide, floats).constant("TILE", tile).include(wgsl!("sort/radix_tiles.wgsl"))
        };
        match self {
            Self::RankSort { wide } => any_keys(wide).include(wgsl!("sort/rank_sort.wgsl")),
            Self::MergeSort { wide, threads, merged, segments } => keys(wide, true)
                .constant("THREADS", threads)
                .constant("ITEMS", Self::merge_items(wide))
                .flag("IN_PLACE", merged != Merged::Positions)
                .flag("PAYLOAD", merged != Merged::Keys)
                .flag("SEGMENTS", segments)
                .include(if segments { wgsl!("lib/offsets.wgsl") } else { "" })
                .include(wgsl!("sort/merge_sort.wgsl")),
            Self::Segments(step) => Source::new()
                .constant("THREADS", THREADS as u32)
                .flag("CHECK", step == SegmentStep::Check)
                .flag("WINDOWS", step == SegmentStep::Windows)
                .flag("TILES", step == SegmentStep::Tiles)
                .include(wgsl!("lib/offsets.wgsl"))
                .include(wgsl!("sort/segments.wgsl")),
            Self::RadixCount { wide, floats, tile } => {
                radix(wide, floats, tile).include(wgsl!("sort/radix_count.wgsl"))
            }
            Self::RadixScan => Source::new()
                .constant("RUN", (RADIX_BLOCKS / THREADS) as u32)
                .include(wgsl!("sort/radix_scan.wgsl")),
            Self::RadixScatter { wide, floats, payload, ranking } => {
                let (threads, items) = ranking.threads_and_items();
                let source = radix(wide, floats, ranking.tile())
                    .constant("THREADS", threads)
                    .constant("ITEMS", items)
                    .flag("PAYLOAD", payload)
                    .include(wgsl!("sort/radix_scatter.wgsl"));
                match ranking {
                    Ranking::Splits => source
                        .include(wgsl!("workgroup/scan.wgsl"))
                        .include(wgsl!("sort/radix_rank_splits.wgsl")),
                    Ranking::Ballots { lanes, .. } => source
                        .subgroups(true)
                        .flag("ONE_WORD_BALLOTS", lanes != Lanes::Any)
                        .flag("ALWAYS_32_LANES", lanes == Lanes::Exactly32)
                        .include(wgsl!("sort/radix_rank_ballots.wgsl")),
                }
            }
            Self::RadixMove { wide, payload, tile } => radix(wide, false, tile)
                .flag("PAYLOAD", payload)
                .include(wgsl!("sort/radix_move.wgsl")),
            Self::Transpose { wide } => any_keys(wide).include(wgsl!("sort/transpose.wgsl")),
            Self::Ranks { wide, step } => any_keys(wide)
                .flag("MAP", step == RankStep::Map)
                .flag("HEADS", step == RankStep::Heads)
                .flag("ASSIGN", step == RankStep::Assign)
                .include(wgsl!("lib/offsets.wgsl"))
                .include(wgsl!("sort/ranks.wgsl")),
            Self::Select { wide, step } => any_keys(wide)
                .flag("BEST", step == SelectStep::Best)
                .flag("GATHER", step == SelectStep::Gather)
                .flag("TAKE", step == SelectStep::Take)
                .include(wgsl!("sort/select.wgsl")),
        }
    }
}
