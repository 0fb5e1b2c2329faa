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

/// Each is described at the top of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SumKernel {
    Direct(Total),
    Clear,
    Scatter { total: Total, large: bool },
    Finish(Total),
    Keys,
    Bounds,
    Short(Total),
    Pieces(Total),
}

impl SumKernel {
    /// The values that a thread of `Scatter` takes in one round: a vector of them.
    pub(crate) const ROUND: usize = 4;

    /// A large `Scatter` shares twice the table among four times the threads.
    pub(crate) fn scatter_threads(large: bool) -> usize {
        if large { 4 * THREADS } else { THREADS }
    }

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Clear, Self::Keys, Self::Bounds];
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
        match self {
            Self::Direct(total) => totalling("sum/direct", THREADS, total),
            Self::Clear => Source::new("sum/clear", THREADS),
            // As many slots as fit in 32 or 16 KiB beside the kernel's own variables.
            Self::Scatter { total, large } => {
                totalling("sum/scatter", Self::scatter_threads(large), total)
                    .constant("SLOTS", if large { 4088 } else { 2040 })
            }
            Self::Finish(total) => totalling("sum/finish", THREADS, total),
            Self::Keys => Source::new("sum/keys", THREADS),
            Self::Bounds => Source::new("sum/bounds", THREADS),
            Self::Short(total) => totalling("sum/short", THREADS, total),
            Self::Pieces(total) => totalling("sum/pieces", THREADS, total).constant("SLOTS", 512),
        }
    }
}
