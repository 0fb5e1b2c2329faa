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
    pub(crate) const BALLOT_THREADS: u32 = 256;
    pub(crate) const BALLOT_ITEMS: u32 = 16;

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
    Gather,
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
    MergeSort { wide: bool, items: u32, merged: Merged, segments: bool },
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
    /// The keys to a thread that the merge sort offers, for 16, 32 and 48 KiB of workgroup memory.
    pub(crate) fn merge_items(wide: bool) -> &'static [u32] {
        if wide { &[5, 9] } else { &[7, 15, 17] }
    }

    pub(super) fn all() -> Vec<Self> {
        const EITHER: [bool; 2] = [false, true];
        let ballots = |lanes| Ranking::Ballots {
            lanes,
            threads: Ranking::BALLOT_THREADS,
            items: Ranking::BALLOT_ITEMS,
        };
        let rankings = [
            Ranking::Splits,
            ballots(Lanes::Exactly32),
            ballots(Lanes::AtMost32),
            ballots(Lanes::Any),
        ];
        let mut all = vec![Self::RadixScan];
        all.extend(
            [SegmentStep::Check, SegmentStep::Windows, SegmentStep::Tiles].map(Self::Segments),
        );
        for wide in EITHER {
            all.extend([Self::RankSort { wide }, Self::Transpose { wide }]);
            all.extend(
                [RankStep::Gather, RankStep::Heads, RankStep::Assign]
                    .map(|step| Self::Ranks { wide, step }),
            );
            all.extend(
                [SelectStep::Best, SelectStep::Gather, SelectStep::Take]
                    .map(|step| Self::Select { wide, step }),
            );
            for &items in Self::merge_items(wide) {
                for merged in [Merged::Keys, Merged::Pairs, Merged::Positions] {
                    all.extend(EITHER.map(|segments| Self::MergeSort {
                        wide,
                        items,
                        merged,
                        segments,
                    }));
                }
            }
            for tile in [rankings[0].tile(), rankings[1].tile()] {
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
            Self::MergeSort { wide, items, merged, segments } => any_keys(wide)
                .constant("ITEMS", items)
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
                        .constant(
                            "SMALLEST_SUBGROUP",
                            if lanes == Lanes::Exactly32 { 32 } else { 4 },
                        )
                        .include(wgsl!("sort/radix_rank_ballots.wgsl")),
                }
            }
            Self::RadixMove { wide, payload, tile } => radix(wide, false, tile)
                .flag("PAYLOAD", payload)
                .include(wgsl!("sort/radix_move.wgsl")),
            Self::Transpose { wide } => any_keys(wide).include(wgsl!("sort/transpose.wgsl")),
            Self::Ranks { wide, step } => any_keys(wide)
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
