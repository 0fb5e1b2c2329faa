//! Kernels of the trimmed statistics.

use super::{Source, network};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TrimKernel {
    StackNetwork {
        slots: u32,
        reading: Reading,
    },
    /// Each thread holds `slots` samples at a time.
    StackSelect {
        slots: u32,
    },
    WindowNetwork {
        slots: u32,
    },
    GatherTiles,
    /// A place in a tile is two fields of `field` bits.
    SlicePositions {
        field: u32,
    },
    WindowWalk {
        field: u32,
    },
    GatherStacks,
    SigmaClip,
    SegmentBlocks,
    SegmentFinish,
    LongSegment,
}

/// How a thread reads a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Integers,
    Floats,
    /// Adjacent floats, four at a time.
    FloatQuads,
}

/// What a window finds past an edge, as the kernels number it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeCode {
    Fill,
    Symmetric,
    Mirror,
    Nearest,
    Wrap,
}

/// What a dispatch of `LongSegment` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LongStep {
    TallyHighHalves,
    TallyLowHalves,
    Add,
    Finish,
}

impl TrimKernel {
    pub(crate) const THREADS: usize = 256;
    /// Each network serves every size from the one before it. The odd ones suit square windows.
    pub(crate) const STACK_SLOTS: [u32; 7] = [8, 16, 32, 48, 64, 100, 128];
    pub(crate) const WINDOW_SLOTS: [u32; 7] = [8, 9, 16, 25, 32, 49, 64];
    pub(crate) const SELECT_SLOTS: [u32; 2] = [8, 32];
    /// The keys in the tile of `WindowNetwork`: two rounds of loads. More would leave a GPU fewer workgroups.
    pub(crate) const NETWORK_TILE: usize = 2 * Self::TILE_LOADS * Self::THREADS;
    const TILE_LOADS: usize = 5;
    /// The stacks that a workgroup of `StackSelect` takes.
    pub(crate) const SELECT_STACKS: usize = 8;
    /// The samples that 32 threads of `GatherTiles` copy.
    pub(crate) const GATHER_PIECE: usize = 256;
    pub(crate) const FIELDS: [u32; 2] = [6, 10];
    /// The samples that a thread of `SegmentBlocks` adds.
    pub(crate) const SEGMENT_BLOCK: usize = 256;
    /// The samples that a thread of `LongSegment` takes.
    pub(crate) const LONG_SHARE: usize = 64;

    /// A large network takes so many registers that only small workgroups fill a GPU evenly.
    pub(crate) fn threads(self) -> usize {
        match self {
            Self::StackNetwork { slots: 33.., .. } => 64,
            _ => Self::THREADS,
        }
    }

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![
            Self::GatherTiles,
            Self::GatherStacks,
            Self::SigmaClip,
            Self::SegmentBlocks,
            Self::SegmentFinish,
            Self::LongSegment,
        ];
        for reading in [Reading::Integers, Reading::Floats, Reading::FloatQuads] {
            all.extend(Self::STACK_SLOTS.map(|slots| Self::StackNetwork { slots, reading }));
        }
        all.extend(Self::SELECT_SLOTS.map(|slots| Self::StackSelect { slots }));
        all.extend(Self::WINDOW_SLOTS.map(|slots| Self::WindowNetwork { slots }));
        all.extend(Self::FIELDS.map(|field| Self::SlicePositions { field }));
        all.extend(Self::FIELDS.map(|field| Self::WindowWalk { field }));
        all
    }

    pub(super) fn source(self) -> Source {
        let source = Source::new()
            .constant("THREADS", self.threads() as u32)
            .include(wgsl!("trim/parts/keys.wgsl"));
        match self {
            Self::StackNetwork { slots, reading } => {
                let integers = reading == Reading::Integers;
                let source = if integers {
                    source.include(wgsl!("trim/parts/samples.wgsl"))
                } else {
                    source
                };
                source
                    .flag("WHOLE_NUMBERS", integers)
                    .flag("QUADS", reading == Reading::FloatQuads)
                    .sorting_slots(slots, &Self::STACK_SLOTS)
                    .include(wgsl!("trim/parts/stacks.wgsl"))
                    .include(wgsl!("trim/stack_network.wgsl"))
            }
            Self::StackSelect { slots } => source
                .reading_stacks()
                .totalling()
                .constant("SLOTS", slots)
                .constant("STACKS", Self::SELECT_STACKS as u32)
                .constant("OWN_BINS", (256 * Self::SELECT_STACKS / Self::THREADS) as u32)
                .include(wgsl!("trim/stack_select.wgsl")),
            Self::WindowNetwork { slots } => source
                .reading_windows()
                .sorting_slots(slots, &Self::WINDOW_SLOTS)
                .flag("WHOLE_NUMBERS", false)
                .constant("LOADS", Self::TILE_LOADS as u32)
                .constant("TILE", Self::NETWORK_TILE as u32)
                .include(wgsl!("trim/window_network.wgsl")),
            Self::GatherTiles => source
                .reading_windows()
                .constant("PIECE", Self::GATHER_PIECE as u32)
                .include(wgsl!("trim/gather_tiles.wgsl")),
            Self::SlicePositions { field } => {
                source.with_planes(field).include(wgsl!("trim/slice_positions.wgsl"))
            }
            Self::WindowWalk { field } => source
                .with_planes(field)
                .totalling()
                .include(wgsl!("trim/parts/view.wgsl"))
                .include(wgsl!("trim/window_walk.wgsl")),
            Self::GatherStacks => source.reading_stacks().include(wgsl!("trim/gather_stacks.wgsl")),
            Self::SigmaClip => source.reading_runs().include(wgsl!("trim/sigma_clip.wgsl")),
            Self::SegmentBlocks => {
                source.reading_segments().include(wgsl!("trim/segment_blocks.wgsl"))
            }
            Self::SegmentFinish => {
                source.reading_segments().include(wgsl!("trim/segment_finish.wgsl"))
            }
            Self::LongSegment => source
                .totalling()
                .constant("SHARE", Self::LONG_SHARE as u32)
                .constant("TALLY_HIGH_HALVES", LongStep::TallyHighHalves as u32)
                .constant("ADD", LongStep::Add as u32)
                .constant("FINISH", LongStep::Finish as u32)
                .include(wgsl!("trim/parts/samples.wgsl"))
                .include(wgsl!("trim/parts/shared_total.wgsl"))
                .include(wgsl!("trim/long_segment.wgsl")),
        }
    }
}

/// The parts that these kernels share.
impl Source {
    fn reading_stacks(self) -> Self {
        self.include(wgsl!("trim/parts/samples.wgsl")).include(wgsl!("trim/parts/stacks.wgsl"))
    }

    fn reading_windows(self) -> Self {
        self.constant("FILL", EdgeCode::Fill as u32)
            .constant("MIRROR", EdgeCode::Mirror as u32)
            .constant("NEAREST", EdgeCode::Nearest as u32)
            .constant("WRAP", EdgeCode::Wrap as u32)
            .include(wgsl!("trim/parts/samples.wgsl"))
            .include(wgsl!("trim/parts/quotient.wgsl"))
            .include(wgsl!("trim/parts/view.wgsl"))
            .include(wgsl!("trim/parts/edges.wgsl"))
    }

    fn reading_runs(self) -> Self {
        self.totalling().include(wgsl!("trim/parts/sorted_runs.wgsl"))
    }

    fn reading_segments(self) -> Self {
        self.reading_runs()
            .constant("BLOCK", TrimKernel::SEGMENT_BLOCK as u32)
            .include(wgsl!("trim/parts/shared_total.wgsl"))
            .include(wgsl!("trim/parts/segments.wgsl"))
    }

    fn with_planes(self, field: u32) -> Self {
        self.constant("FIELD", field)
            .constant("PLANES", 2 * field)
            .constant("QUADS", field / 2)
            .include(wgsl!("trim/parts/quotient.wgsl"))
    }

    fn finishing(self) -> Self {
        self.include(wgsl!("trim/parts/rule.wgsl"))
            .include(wgsl!("trim/parts/range.wgsl"))
            .include(wgsl!("trim/parts/results.wgsl"))
    }

    fn totalling(self) -> Self {
        self.finishing().include(wgsl!("trim/parts/total.wgsl"))
    }

    fn sorting_slots(self, slots: u32, sizes: &[u32]) -> Self {
        let smaller = sizes.iter().copied().rfind(|&size| size < slots).unwrap_or(0);
        let leaf = if slots <= 9 { slots } else { 4 };
        self.finishing()
            .constant("SLOTS", slots)
            .constant("SLOT_QUADS", slots.div_ceil(4))
            .constant("FILLED", smaller + 1)
            .constant("MASK_WORDS", slots.div_ceil(32))
            .constant("LEAF", leaf)
            .constant("LEAVES", slots.div_ceil(leaf))
            .text(network::wgsl(slots as usize))
            .include(wgsl!("trim/parts/sorted_slots.wgsl"))
    }
}
