//! Kernels of the distribution sort.

use super::codes::{Code, Moved};
use super::sort::DIGITS;
use super::{Source, THREADS, network};

/// The entries of the table that estimates quantiles.
const ENTRIES: usize = 2048;
/// With the tallies that follow the entries, in whole vectors.
pub(crate) const TABLE_WORDS: usize = ENTRIES + 4;
/// What the struct `Survey` takes at most.
pub(crate) const SURVEY_WORDS: usize = 12;
/// The words from the cursors of eight parts to those of the next eight.
pub(crate) const SPACING: usize = 1000;

/// The threads of a workgroup, and the keys that each holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub threads: usize,
    pub items: usize,
}

/// The first fits WebGPU's default limits. A larger tile writes longer runs, which memory prefers.
const TILES: [Block; 2] = [Block::new(256, 12), Block::new(512, 10)];
/// The first fits those limits with wide keys and payloads, and the last is for very long lines.
pub(crate) const BATCHES: [Block; 3] =
    [Block::new(128, 6), Block::new(128, 12), Block::new(256, 12)];

/// No variant is made for a device with more workgroup memory than this, or with less than the default.
const ROOM: (usize, usize) = (16 << 10, 48 << 10);

impl Block {
    pub(crate) const SAMPLE: Self = Self::new(THREADS, 8);

    const fn new(threads: usize, items: usize) -> Self {
        Self { threads, items }
    }

    /// The tiles of a `Scatter`. Narrow pairs lose to the radix sort on a device that has only the small one.
    pub(crate) fn tiles(wide: bool, moved: Moved) -> impl DoubleEndedIterator<Item = Self> {
        TILES.into_iter().skip(usize::from(!wide && moved == Moved::Pairs))
    }

    pub(crate) fn len(self) -> usize {
        self.threads * self.items
    }

    /// The workgroup memory of a `Scatter`, or a little more.
    pub(crate) fn tile_bytes(self) -> usize {
        4 * (self.len() + 3 * DIGITS)
    }

    /// The workgroup memory of `Cells`, or a little more.
    pub(crate) fn batch_bytes(self, wide: bool, moved: Moved) -> usize {
        let words = 1 + usize::from(wide) + moved as usize;
        4 * self.threads * (words * (self.items + 1) + 2)
    }

    fn source(self, name: &str) -> Source {
        source(name, self.threads).constant("ITEMS", self.items)
    }

    fn splitting(self, name: &str) -> Source {
        self.source(name).constant("TABLE_TURNS", (ENTRIES / 4).div_ceil(self.threads))
    }
}

fn source(name: &str, threads: usize) -> Source {
    Source::new(&format!("sort/distribution/{name}"), threads)
        .flag("FLOATS", true)
        .constant("DIGITS", DIGITS)
        .constant("ENTRIES", ENTRIES)
        .constant("SPACING", SPACING)
}

/// Each is described at the top of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DistributionKernel {
    Survey { wide: bool },
    Sample { wide: bool },
    Table,
    Count { wide: bool, tile: Block },
    Parts,
    Scatter { wide: bool, tile: Block, moved: Moved },
    Batches,
    Cells { wide: bool, batch: Block, moved: Moved },
}

impl DistributionKernel {
    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Table, Self::Parts, Self::Batches];
        for wide in [false, true] {
            all.extend([Self::Survey { wide }, Self::Sample { wide }]);
            all.extend(TILES.map(|tile| Self::Count { wide, tile }));
            for &moved in Moved::ALL {
                all.extend(Block::tiles(wide, moved).map(|tile| Self::Scatter {
                    wide,
                    tile,
                    moved,
                }));
                let [_, usual, long] = BATCHES.map(|batch| batch.batch_bytes(wide, moved));
                let planned =
                    BATCHES.into_iter().zip([wide && usual > ROOM.0, true, long <= ROOM.1]);
                let planned = planned.filter(|&(_, is_planned)| is_planned);
                all.extend(planned.map(|(batch, _)| Self::Cells { wide, batch, moved }));
            }
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let (source, wide) = match self {
            Self::Survey { wide } => (Block::SAMPLE.source("survey"), wide),
            Self::Sample { wide } => (Block::SAMPLE.source("sample"), wide),
            Self::Table => {
                (source("table", THREADS).constant("SAMPLES_A_GROUP", Block::SAMPLE.len()), false)
            }
            Self::Count { wide, tile } => {
                (Block::new(DIGITS, tile.len() / DIGITS).splitting("count"), wide)
            }
            Self::Parts => (source("parts", DIGITS), false),
            Self::Scatter { wide, tile, moved } => (tile.splitting("scatter").choice(moved), wide),
            Self::Batches => (source("batches", DIGITS), false),
            Self::Cells { wide, batch, moved } => {
                let cells = batch
                    .source("cells")
                    .flag("PAYLOAD", moved != Moved::Keys)
                    .flag("PAIRED", moved == Moved::Pairs)
                    .constant("BLOCK", batch.items / 2)
                    .constant("THREAD_CELLS", (batch.items / 2) | 1);
                (cells.text(&network::blocks_wgsl(batch.items / 2)), wide)
            }
        };
        source.flag("WIDE", wide)
    }
}
