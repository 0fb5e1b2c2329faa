//! Kernels of the trimmed statistics.

use super::codes::Slide;
use super::{Frame, Source, THREADS, network};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TrimKernel {
    StackNetwork {
        slots: usize,
        reading: Reading,
    },
    StackClip {
        slots: usize,
    },
    StackDoubts,
    /// Each thread holds `slots` samples. With `means` it writes those, and no sorted rows.
    StackSort {
        slots: usize,
        means: bool,
    },
    /// Each thread holds `slots` samples at a time.
    StackSelect {
        slots: usize,
        held: Held,
    },
    StackTally(Held),
    StackSearch(Held),
    GatherStacks(Held),
    GatherSegments(Held),
    MomentTree(Held),
    SetClip(Held),
    SetMeasures(Held),
    SetBlocks(Held),
    SetMeans(Held),
    Weigh(Held),
    WindowNetwork {
        slots: usize,
        held: Held,
    },
    PackedMedian {
        side: usize,
        bits: usize,
    },
    GatherTiles(Held),
    RankTiles,
    WindowSlide(Slide, Held),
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

    pub(crate) fn weighted_frame(self) -> Frame {
        if self == Self::AsF32 { Frame::F32_PRODUCTS } else { Frame::ANY_PRODUCTS }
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
    /// Any of those, with a scale and an offset.
    Scaled,
    AnyType,
}

impl TrimKernel {
    /// Each network serves every size from the one before it. The squares suit square windows.
    pub(crate) const STACK_SLOTS: [usize; 7] = [8, 16, 32, 48, 64, 100, 128];
    pub(crate) const WINDOW_SLOTS: [usize; 8] = [8, 9, 16, 25, 32, 36, 49, 64];
    pub(crate) const PACKED_SIDES: [usize; 2] = [3, 5];
    pub(crate) const CLIP_SLOTS: [usize; 6] = [8, 16, 32, 64, 100, 128];
    pub(crate) const SELECT_SLOTS: [usize; 2] = [8, 32];
    /// The stacks that a workgroup of `StackSelect` takes.
    pub(crate) const SELECT_STACKS: usize = 8;
    pub(crate) const SORT_SLOTS: [usize; 2] = [8, 32];
    /// The samples that a thread of `StackTally` takes, and the counters of its workgroup.
    pub(crate) const TALLY_SHARE: usize = 64;
    pub(crate) const TALLY_BINS: usize = 4096;
    /// The samples that a thread of `SetBlocks` adds.
    pub(crate) const SET_BLOCK: usize = 256;
    /// The samples of the lowest node in a tree of moments.
    pub(crate) const MOMENT_PIECE: usize = 128;
    /// The samples that 32 threads of `GatherTiles` copy.
    pub(crate) const GATHER_PIECE: usize = 256;
    /// The sorted samples that a cursor of `WindowSlide` looks at together.
    pub(crate) const SLIDE_CHUNK: usize = 16;

    /// A large network takes so many registers that only small workgroups fill a GPU evenly. So do long runs.
    pub(crate) fn threads(self) -> usize {
        match self {
            // Its stacks fill the workgroup memory that every device has.
            Self::StackDoubts => 32,
            Self::StackNetwork { slots: 33.., .. }
            | Self::StackClip { .. }
            | Self::SetClip(_)
            | Self::SetMeasures(_)
            | Self::WindowSlide(..) => 64,
            Self::StackSort { .. } => 128,
            _ => THREADS,
        }
    }

    pub(super) fn all() -> Vec<Self> {
        use Reading::{AnyType, FloatQuads, Floats, Integers, Scaled};
        let mut all = vec![
            Self::StackDoubts,
            Self::RankTiles,
            Self::WindowSlide(Slide::Folded, Held::AnyType),
        ];
        for reading in [Integers, Floats, FloatQuads, Scaled, AnyType] {
            all.extend(Self::STACK_SLOTS.map(|slots| Self::StackNetwork { slots, reading }));
        }
        all.extend(Self::CLIP_SLOTS.map(|slots| Self::StackClip { slots }));
        let [few, many] = Self::SORT_SLOTS;
        let sorts = [(few, false), (many, false), (many, true)];
        all.extend(sorts.map(|(slots, means)| Self::StackSort { slots, means }));
        for bits in [8, 16] {
            all.extend(Self::PACKED_SIDES.map(|side| Self::PackedMedian { side, bits }));
        }
        for held in [Held::AsF32, Held::AnyType] {
            let plain = [
                Self::StackTally,
                Self::StackSearch,
                Self::GatherStacks,
                Self::GatherSegments,
                Self::MomentTree,
                Self::SetClip,
                Self::SetMeasures,
                Self::SetBlocks,
                Self::SetMeans,
                Self::Weigh,
                Self::GatherTiles,
            ];
            all.extend(plain.map(|kernel| kernel(held)));
            let selected = &Self::SELECT_SLOTS[usize::from(held == Held::AsF32)..];
            all.extend(selected.iter().map(|&slots| Self::StackSelect { slots, held }));
            all.extend(Self::WINDOW_SLOTS.map(|slots| Self::WindowNetwork { slots, held }));
            let slides = [Slide::Picks, Slide::Sums, Slide::Mad];
            all.extend(slides.map(|slide| Self::WindowSlide(slide, held)));
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let has_integers = matches!(self, Self::StackNetwork { reading: Reading::Integers, .. });
        let in_registers =
            matches!(self, Self::StackClip { slots: ..=16 } | Self::StackSort { .. });
        let source = |path, held: Held| {
            let frame =
                if let Self::Weigh(_) = self { held.weighted_frame() } else { held.frame() };
            frame
                .declare(Source::new(path, self.threads()))
                .flag("ANY_TYPE", held == Held::AnyType)
                .flag("WHOLE_NUMBERS", has_integers)
                .flag("IN_REGISTERS", in_registers)
                .flag("CARRIES_WAIT", matches!(self, Self::WindowSlide(Slide::Sums, _)))
        };
        let in_blocks = |path, held| source(path, held).constant("BLOCK", Self::SET_BLOCK);
        let in_pieces = |path, held| source(path, held).constant("PIECE", Self::MOMENT_PIECE);
        let with_network = |path, slots| {
            source(path, Held::AsF32).constant("SLOTS", slots).text(&network::wgsl(slots))
        };
        let with_loads = |path, slots: usize| {
            let loads = if in_registers { slots } else { 8 };
            with_network(path, slots)
                .constant("LEVELS", slots.ilog2() as usize)
                .constant("LOADS", loads)
                .constant("ROOM", slots.next_multiple_of(loads))
        };
        match self {
            Self::StackNetwork { slots, reading } => {
                let held = if reading == Reading::AnyType { Held::AnyType } else { Held::AsF32 };
                sorting(source("trim/stack_network", held), slots, &Self::STACK_SLOTS)
                    .flag("STAGED", slots > 32)
                    .flag("QUADS", reading == Reading::FloatQuads)
                    .flag("SCALED", reading == Reading::Scaled)
            }
            Self::StackClip { slots } => with_loads("trim/stack_clip", slots),
            Self::StackDoubts => source("trim/stack_doubts", Held::AsF32)
                .constant("DEEPEST", Self::MOMENT_PIECE)
                .constant("MOST_EACH", Self::MOMENT_PIECE / Self::CLIP_SLOTS[0])
                .constant("LOADS", 1),
            Self::StackSort { slots, means } => {
                with_loads("trim/stack_sort", slots).flag("MEANS", means)
            }
            Self::StackSelect { slots, held } => source("trim/stack_select", held)
                .constant("SLOTS", slots)
                .constant("STACKS", Self::SELECT_STACKS)
                .constant("OWN_BINS", 256 * Self::SELECT_STACKS / THREADS),
            Self::StackTally(held) => source("trim/stack_tally", held)
                .constant("SHARE", Self::TALLY_SHARE)
                .constant("BINS", Self::TALLY_BINS)
                // Scaling a wide key is long, and slow to compile many times over.
                .constant("LOADS", if held == Held::AsF32 { 8 } else { 1 }),
            Self::StackSearch(held) => source("trim/stack_search", held),
            Self::GatherStacks(held) => source("trim/gather_stacks", held).constant("LOADS", 1),
            Self::GatherSegments(held) => source("trim/gather_segments", held),
            Self::MomentTree(held) => in_pieces("trim/moment_tree", held),
            Self::SetClip(held) => in_pieces("trim/set_clip", held),
            Self::SetMeasures(held) => in_pieces("trim/set_measures", held),
            Self::SetBlocks(held) => in_blocks("trim/set_blocks", held),
            Self::SetMeans(held) => in_blocks("trim/set_means", held),
            Self::Weigh(held) => in_blocks("trim/weigh", held),
            Self::WindowNetwork { slots, held } => {
                sorting(source("trim/window_network", held), slots, &Self::WINDOW_SLOTS)
                    .flag("STAGED", false)
                    .constant("LOADS", held.tile_loads())
                    .constant("TILE", held.network_tile())
            }
            Self::PackedMedian { side, bits } => with_network("trim/packed_median", side * side)
                .constant("SIDE", side)
                .constant("BITS", bits)
                .constant("PACKED", 32 / bits)
                .constant("ROW_WORDS", 1 + (side - 1).div_ceil(32 / bits)),
            Self::GatherTiles(held) => {
                source("trim/gather_tiles", held).constant("PIECE", Self::GATHER_PIECE)
            }
            Self::RankTiles => Source::new("trim/rank_tiles", THREADS),
            Self::WindowSlide(slide, held) => source("trim/window_slide", held)
                .choice(slide)
                .constant("LOADS", if held == Held::AsF32 { 8 } else { 2 })
                .constant("CHUNK", Self::SLIDE_CHUNK)
                .constant("CHUNK_BITS", Self::SLIDE_CHUNK.ilog2() as usize),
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
