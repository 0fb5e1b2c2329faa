//! Kernels of the trimmed statistics.

use super::{Source, THREADS, network};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TrimKernel {
    StackNetwork {
        slots: usize,
        reading: Reading,
    },
    /// Each thread holds `slots` samples at a time.
    StackSelect {
        slots: usize,
    },
    WindowNetwork {
        slots: usize,
    },
    GatherTiles,
    /// A place in a tile is two fields of `field` bits.
    SlicePositions {
        field: usize,
    },
    WindowWalk {
        field: usize,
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

impl TrimKernel {
    /// Each network serves every size from the one before it. The odd ones suit square windows.
    pub(crate) const STACK_SLOTS: [usize; 7] = [8, 16, 32, 48, 64, 100, 128];
    pub(crate) const WINDOW_SLOTS: [usize; 7] = [8, 9, 16, 25, 32, 49, 64];
    pub(crate) const SELECT_SLOTS: [usize; 2] = [8, 32];
    /// The keys in the tile of `WindowNetwork`: two rounds of loads. More would leave a GPU fewer workgroups.
    pub(crate) const NETWORK_TILE: usize = 2 * Self::TILE_LOADS * THREADS;
    const TILE_LOADS: usize = 5;
    /// The stacks that a workgroup of `StackSelect` takes.
    pub(crate) const SELECT_STACKS: usize = 8;
    /// The samples that 32 threads of `GatherTiles` copy.
    pub(crate) const GATHER_PIECE: usize = 256;
    pub(crate) const FIELDS: [usize; 2] = [6, 10];
    /// The samples that a thread of `SegmentBlocks` adds.
    pub(crate) const SEGMENT_BLOCK: usize = 256;
    /// The samples that a thread of `LongSegment` takes.
    pub(crate) const LONG_SHARE: usize = 64;

    /// A large network takes so many registers that only small workgroups fill a GPU evenly.
    pub(crate) fn threads(self) -> usize {
        match self {
            Self::StackNetwork { slots: 33.., .. } => 64,
            _ => THREADS,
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
        let source = |path| Source::new(path, self.threads());
        let planes = |path, field| {
            source(path)
                .constant("FIELD", field)
                .constant("PLANES", 2 * field)
                .constant("QUADS", field / 2)
        };
        match self {
            Self::StackNetwork { slots, reading } => {
                sorting(source("trim/stack_network"), slots, &Self::STACK_SLOTS)
                    .flag("WHOLE_NUMBERS", reading == Reading::Integers)
                    .flag("QUADS", reading == Reading::FloatQuads)
            }
            Self::StackSelect { slots } => source("trim/stack_select")
                .constant("SLOTS", slots)
                .constant("STACKS", Self::SELECT_STACKS)
                .constant("OWN_BINS", 256 * Self::SELECT_STACKS / THREADS),
            Self::WindowNetwork { slots } => {
                sorting(source("trim/window_network"), slots, &Self::WINDOW_SLOTS)
                    .flag("WHOLE_NUMBERS", false)
                    .constant("LOADS", Self::TILE_LOADS)
                    .constant("TILE", Self::NETWORK_TILE)
            }
            Self::GatherTiles => source("trim/gather_tiles").constant("PIECE", Self::GATHER_PIECE),
            Self::SlicePositions { field } => planes("trim/slice_positions", field),
            Self::WindowWalk { field } => planes("trim/window_walk", field),
            Self::GatherStacks => source("trim/gather_stacks"),
            Self::SigmaClip => source("trim/sigma_clip"),
            Self::SegmentBlocks => {
                source("trim/segment_blocks").constant("BLOCK", Self::SEGMENT_BLOCK)
            }
            Self::SegmentFinish => {
                source("trim/segment_finish").constant("BLOCK", Self::SEGMENT_BLOCK)
            }
            Self::LongSegment => source("trim/long_segment").constant("SHARE", Self::LONG_SHARE),
        }
    }
}

/// Adds what `trim/parts/sorted_slots` needs for a network of `slots`, one of `sizes`.
fn sorting(source: Source, slots: usize, sizes: &[usize]) -> Source {
    let smaller = sizes.iter().copied().rfind(|&size| size < slots).unwrap_or(0);
    let leaf = if slots <= 9 { slots } else { 4 };
    source
        .constant("SLOTS", slots)
        .constant("SLOT_QUADS", slots.div_ceil(4))
        .constant("FILLED", smaller + 1)
        .constant("MASK_WORDS", slots.div_ceil(32))
        .constant("LEAF", leaf)
        .constant("LEAVES", slots.div_ceil(leaf))
        .text(&network::wgsl(slots))
}
