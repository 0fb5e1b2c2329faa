//! Kernels of the trimmed statistics.

use super::{Frame, Source, THREADS, network};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TrimKernel {
    StackNetwork {
        slots: usize,
        reading: Reading,
    },
    /// Each thread holds `slots` samples at a time.
    StackSelect {
        slots: usize,
        held: Held,
    },
    WindowNetwork {
        slots: usize,
        held: Held,
    },
    GatherTiles(Held),
    /// A place in a tile is two fields of `field` bits.
    SlicePositions {
        field: usize,
    },
    WindowWalk {
        field: usize,
        held: Held,
    },
    GatherStacks(Held),
    SigmaClip(Held),
    SegmentBlocks(Held),
    SegmentFinish(Held),
    LongSegment,
}

/// How a kernel holds a sample: see `wgsl/trim/parts/sample.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Held {
    AsF32,
    AnyType,
}

impl Held {
    pub(crate) fn frame(self) -> Frame {
        if self == Self::AsF32 { Frame::F32 } else { Frame::ANY }
    }

    /// The loads that a thread of `WindowNetwork` has in flight.
    fn tile_loads(self) -> usize {
        if self == Self::AsF32 { 5 } else { 4 }
    }

    /// The keys in the tile of `WindowNetwork`: two rounds of loads. More would leave a GPU fewer workgroups.
    pub(crate) fn network_tile(self) -> usize {
        2 * self.tile_loads() * THREADS
    }
}

/// How a thread reads a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    /// Of 8 or 16 bits.
    Integers,
    Floats,
    /// Adjacent floats, four at a time.
    FloatQuads,
    AnyType,
}

impl TrimKernel {
    /// Each network serves every size from the one before it. The odd ones suit square windows.
    pub(crate) const STACK_SLOTS: [usize; 7] = [8, 16, 32, 48, 64, 100, 128];
    pub(crate) const WINDOW_SLOTS: [usize; 7] = [8, 9, 16, 25, 32, 49, 64];
    pub(crate) const SELECT_SLOTS: [usize; 2] = [8, 32];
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
        let mut all = vec![Self::LongSegment];
        for reading in [Reading::Integers, Reading::Floats, Reading::FloatQuads, Reading::AnyType] {
            all.extend(Self::STACK_SLOTS.map(|slots| Self::StackNetwork { slots, reading }));
        }
        all.extend(Self::FIELDS.map(|field| Self::SlicePositions { field }));
        for held in [Held::AsF32, Held::AnyType] {
            let plain = [
                Self::GatherTiles,
                Self::GatherStacks,
                Self::SigmaClip,
                Self::SegmentBlocks,
                Self::SegmentFinish,
            ];
            all.extend(plain.map(|kernel| kernel(held)));
            all.extend(Self::SELECT_SLOTS.map(|slots| Self::StackSelect { slots, held }));
            all.extend(Self::WINDOW_SLOTS.map(|slots| Self::WindowNetwork { slots, held }));
            all.extend(Self::FIELDS.map(|field| Self::WindowWalk { field, held }));
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let has_integers = matches!(self, Self::StackNetwork { reading: Reading::Integers, .. });
        let source = |path, held: Held| {
            let source = Source::new(path, self.threads());
            held.frame()
                .declare(source)
                .flag("ANY_TYPE", held == Held::AnyType)
                .flag("WHOLE_NUMBERS", has_integers)
        };
        let planes = |source: Source, field| {
            source
                .constant("FIELD", field)
                .constant("PLANES", 2 * field)
                .constant("QUADS", field / 2)
        };
        match self {
            Self::StackNetwork { slots, reading } => {
                let held = if reading == Reading::AnyType { Held::AnyType } else { Held::AsF32 };
                sorting(source("trim/stack_network", held), slots, &Self::STACK_SLOTS)
                    .flag("STAGED", slots > 32)
                    .flag("QUADS", reading == Reading::FloatQuads)
            }
            Self::StackSelect { slots, held } => source("trim/stack_select", held)
                .constant("SLOTS", slots)
                .constant("STACKS", Self::SELECT_STACKS)
                .constant("OWN_BINS", 256 * Self::SELECT_STACKS / THREADS),
            Self::WindowNetwork { slots, held } => {
                sorting(source("trim/window_network", held), slots, &Self::WINDOW_SLOTS)
                    .flag("STAGED", false)
                    .constant("LOADS", held.tile_loads())
                    .constant("TILE", held.network_tile())
            }
            Self::GatherTiles(held) => {
                source("trim/gather_tiles", held).constant("PIECE", Self::GATHER_PIECE)
            }
            Self::SlicePositions { field } => {
                planes(Source::new("trim/slice_positions", THREADS), field)
            }
            Self::WindowWalk { field, held } => planes(source("trim/window_walk", held), field),
            Self::GatherStacks(held) => source("trim/gather_stacks", held),
            Self::SigmaClip(held) => source("trim/sigma_clip", held),
            Self::SegmentBlocks(held) => {
                source("trim/segment_blocks", held).constant("BLOCK", Self::SEGMENT_BLOCK)
            }
            Self::SegmentFinish(held) => {
                source("trim/segment_finish", held).constant("BLOCK", Self::SEGMENT_BLOCK)
            }
            Self::LongSegment => {
                source("trim/long_segment", Held::AnyType).constant("SHARE", Self::LONG_SHARE)
            }
        }
    }
}

/// Adds what `trim/parts/slots` needs for a network of `slots`, one of `sizes`.
fn sorting(source: Source, slots: usize, sizes: &[usize]) -> Source {
    let smaller = sizes.iter().copied().rfind(|&size| size < slots).unwrap_or(0);
    source
        .constant("SLOTS", slots)
        .constant("SLOT_QUADS", slots.div_ceil(4))
        .constant("FILLED", smaller + 1)
        .constant("TURN", if slots > 64 { slots / 4 } else { slots })
        .text(&network::wgsl(slots))
}
