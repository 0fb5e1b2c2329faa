//! Kernels that reduce by index or by segment.

use super::codes::{Code, Total};
use super::{Source, THREADS};

impl Total {
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::IntegerDigits => 3,
            Self::FloatDigits => 11,
        }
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
    Scatter { total: Total, large: bool },
    Finish(Total),
    RangeSurvey,
    RangeSplit,
    RangeAdd { slots: usize },
    Keys,
    Bounds,
    Short(Total),
    Pieces(Total),
}

impl SumKernel {
    /// The values that a thread of `Scatter` takes in one round: a vector of them.
    pub(crate) const ROUND: usize = 4;

    /// The vectors that a thread of `Clear` empties.
    pub(crate) const CLEARED: usize = 16;

    /// A large `Scatter` shares twice the table among four times the threads.
    pub(crate) fn scatter_threads(large: bool) -> usize {
        if large { 4 * THREADS } else { THREADS }
    }

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Clear, Self::Keys, Self::Bounds];
        all.extend([Self::RangeSurvey, Self::RangeSplit]);
        all.extend(RANGE_SLOTS.map(|slots| Self::RangeAdd { slots }));
        for &total in Total::ALL {
            all.extend([Self::Direct, Self::Finish, Self::Short, Self::Pieces].map(|of| of(total)));
            all.extend([false, true].map(|large| Self::Scatter { total, large }));
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let totalling = |path, threads, total: Total| {
            Source::new(path, threads).choice(total).constant("WORDS", total.words())
        };
        let ranging = |path| {
            totalling(path, RANGE_THREADS, Total::FloatDigits)
                .constant("MOST_RANGES", MOST_RANGES)
                .constant("BLOCK", RANGE_BLOCK)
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
            Self::Clear => Source::new("sum/clear", THREADS).constant("ITEMS", Self::CLEARED),
            // All of 32 or 16 KiB.
            Self::Scatter { total, large } => {
                totalling("sum/scatter", Self::scatter_threads(large), total)
                    .constant("SLOTS", if large { 4096 } else { 2048 })
            }
            Self::Finish(total) => totalling("sum/finish", THREADS, total),
            Self::Keys => Source::new("sum/keys", THREADS),
            Self::Bounds => Source::new("sum/bounds", THREADS),
            Self::Short(total) => totalling("sum/short", THREADS, total),
            Self::Pieces(total) => totalling("sum/pieces", THREADS, total).constant("SLOTS", 512),
        }
    }
}
