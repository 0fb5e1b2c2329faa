//! Kernels that reduce by index or by segment.

use super::codes::{Code, Total};
use super::{Frame, PassKernel, Source, THREADS};

/// The ten digits of [`Total::F32`], and the infinities seen.
pub(crate) const F32_WORDS: usize = 11;

/// From so many cells of digits, a word after them says which are in use, and only those are read.
pub(crate) const MANY_CELLS: usize = 8000;

impl Total {
    /// Whether it reads and writes any type, rather than words.
    pub(crate) fn takes_any_type(self) -> bool {
        !matches!(self, Self::Word | Self::F32)
    }

    pub(crate) fn has_digits(self) -> bool {
        !matches!(self, Self::Word | Self::Extreme)
    }

    pub(crate) fn frame(self) -> Option<Frame> {
        match self {
            Self::Integers => Some(Frame::INTEGERS),
            Self::Floats => Some(Frame::ANY),
            Self::Word | Self::F32 | Self::Extreme => None,
        }
    }

    /// The words that a thread holds, where they are not those of a frame.
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::Extreme => 3,
            Self::F32 | Self::Integers | Self::Floats => F32_WORDS,
        }
    }

    /// The words of a cell that share one of the 32 bits which say what is in use.
    pub(crate) fn words_a_bit(self) -> usize {
        self.frame().map_or(1, |frame| frame.digits.div_ceil(32))
    }
}

/// The method of ranges needs so many threads, and one of these numbers of words of workgroup memory.
pub(crate) const RANGE_THREADS: usize = 512;
pub(crate) const RANGE_SLOTS: [usize; 2] = [8 << 10, 12 << 10];
pub(crate) const MOST_RANGES: usize = 1024;
/// The neighbouring targets that stay in one range.
pub(crate) const RANGE_BLOCK: usize = 32;
/// The updates that are split at a time.
pub(crate) const RANGE_TILE: usize = 8 * RANGE_THREADS;

/// Each is described at the top of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SumKernel {
    Direct(Total),
    Clear,
    /// Sources and a count cost a microsecond, which a small sum of `plain` updates would feel.
    Scatter {
        total: Total,
        large: bool,
        plain: bool,
    },
    Finish(Total),
    RangeSurvey,
    RangeSplit,
    RangeAdd {
        slots: usize,
    },
    Keys,
    SortFew,
    Bounds,
    Short(Total),
    LoneRows,
    Pieces(Total),
}

impl SumKernel {
    /// The values that a thread of `Scatter` takes in one step: a vector of them.
    pub(crate) const STEP: usize = 4;

    /// The columns that a thread of `LoneRows` takes.
    pub(crate) const LONE_COLUMNS: usize = 4;

    /// A large `Scatter` shares twice the table among four times the threads.
    pub(crate) fn scatter_threads(large: bool) -> usize {
        if large { 4 * THREADS } else { THREADS }
    }

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Clear, Self::Keys, Self::SortFew, Self::Bounds, Self::LoneRows];
        all.extend([Self::RangeSurvey, Self::RangeSplit]);
        all.extend(RANGE_SLOTS.map(|slots| Self::RangeAdd { slots }));
        for &total in Total::ALL {
            all.extend([Self::Direct, Self::Finish, Self::Short, Self::Pieces].map(|of| of(total)));
            for plain in [false, true] {
                all.extend([false, true].map(|large| Self::Scatter { total, large, plain }));
            }
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let totalling = |path, threads, total: Total| {
            let source = Source::new(path, threads)
                .choice(total)
                .flag("ANY_TYPE", total.takes_any_type())
                .flag("HAS_DIGITS", total.has_digits())
                .flag("ANY_DIGITS", total.frame().is_some())
                .constant("MANY_CELLS", MANY_CELLS)
                .constant("WORDS_A_BIT", total.words_a_bit());
            match total.frame() {
                Some(frame) => frame.declare(source).flag("CARRIES_WAIT", false),
                None => source.constant("WORDS", total.words()),
            }
        };
        let ranging = |path| {
            totalling(path, RANGE_THREADS, Total::F32)
                .constant("MOST_RANGES", MOST_RANGES)
                .constant("BLOCK", RANGE_BLOCK)
        };
        let short = |total, columns, quads| {
            totalling("sum/short", THREADS, total)
                .constant("QUADS", quads)
                .flag("LONE_ROWS", columns > 1)
                .constant("COLUMNS", columns)
        };
        match self {
            Self::RangeSurvey => {
                ranging("sum/range_survey").constant("STRETCHES", RANGE_TILE / RANGE_THREADS / 2)
            }
            Self::RangeSplit => {
                ranging("sum/range_split").constant("ITEMS", RANGE_TILE / RANGE_THREADS)
            }
            Self::RangeAdd { slots } => {
                ranging("sum/range_add").constant("TILE", RANGE_TILE).constant("SLOTS", slots)
            }
            Self::Direct(total) => totalling("sum/direct", THREADS, total),
            Self::Clear => Source::new("sum/clear", THREADS),
            // All of 32 or 16 KiB.
            Self::Scatter { total, large, plain } => {
                totalling("sum/scatter", Self::scatter_threads(large), total)
                    .constant("SLOTS", if large { 4096 } else { 2048 })
                    .flag("PLAIN", plain)
            }
            Self::Finish(total) => totalling("sum/finish", THREADS, total),
            Self::Keys => {
                Source::new("sum/keys", THREADS).constant("ITEMS", PassKernel::TILE / THREADS)
            }
            Self::SortFew => Source::new("sum/sort_few", THREADS)
                .constant("LEVELS", THREADS.ilog2() as usize)
                .constant("ITEMS", 4),
            Self::Bounds => Source::new("sum/bounds", THREADS),
            Self::Short(total) => short(total, 1, 2),
            Self::LoneRows => short(Total::F32, Self::LONE_COLUMNS, 1),
            Self::Pieces(total) => {
                totalling("sum/pieces", THREADS, total).constant("QUADS", 2).constant("SLOTS", 512)
            }
        }
    }
}
