//! Kernels that reduce by index or by segment.

use super::Source;

/// How a running total is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Total {
    /// A wrapping sum, a count, a minimum or a maximum.
    Word,
    /// An exact sum of integers.
    IntegerDigits,
    /// An exact sum of floats, and the infinities seen.
    FloatDigits,
}

impl Total {
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::IntegerDigits => 3,
            Self::FloatDigits => 11,
        }
    }

    fn source(self, threads: usize) -> Source {
        let one_word = self == Self::Word;
        Source::new()
            .constant("GROUP_SIZE", threads as u32)
            .constant("WORDS", self.words() as u32)
            .flag("ONE_WORD", one_word)
            .flag("FLOATS", self == Self::FloatDigits)
            .include(wgsl!("lib/exact.wgsl"))
            .include(wgsl!("sum/rule.wgsl"))
            .include(if one_word {
                wgsl!("sum/total_word.wgsl")
            } else {
                wgsl!("sum/total_digits.wgsl")
            })
    }
}

/// Each is described at the top of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SumKernel {
    Scan(Total),
    Clear,
    Scatter { total: Total, large: bool },
    Finish(Total),
    Keys,
    Bounds,
    Short(Total),
    Pieces(Total),
}

impl SumKernel {
    pub(crate) const GROUP_SIZE: usize = 256;
    /// The values that a thread of `Scatter` takes in one round.
    pub(crate) const ROUND: usize = 4;
    /// A large `Scatter` shares twice the table among four times the threads.
    pub(crate) const LARGE_GROUP_SIZE: usize = 1024;

    pub(super) fn all() -> Vec<Self> {
        let mut all = vec![Self::Clear, Self::Keys, Self::Bounds];
        for total in [Total::Word, Total::IntegerDigits, Total::FloatDigits] {
            all.extend(
                [Self::Scan, Self::Finish, Self::Short, Self::Pieces].map(|with| with(total)),
            );
            all.extend([false, true].map(|large| Self::Scatter { total, large }));
        }
        all
    }

    pub(super) fn source(self) -> Source {
        let with_results = |source: Source| source.include(wgsl!("sum/results.wgsl"));
        let with_table = |source: Source, slots| {
            source.constant("SLOTS", slots).include(wgsl!("sum/cells.wgsl"))
        };
        let plain = |total: Total| total.source(Self::GROUP_SIZE);
        let with_runs =
            |total| plain(total).include(wgsl!("sum/runs.wgsl")).include(wgsl!("sum/window.wgsl"));
        match self {
            Self::Scan(total) => with_results(plain(total)).include(wgsl!("sum/scan.wgsl")),
            Self::Clear => Source::new().include(wgsl!("sum/clear.wgsl")),
            Self::Scatter { total, large } => {
                // As many slots as fit in 32 or 16 KiB beside the kernel's own variables.
                let (threads, slots) =
                    if large { (Self::LARGE_GROUP_SIZE, 4088) } else { (Self::GROUP_SIZE, 2040) };
                with_table(total.source(threads), slots).include(wgsl!("sum/scatter.wgsl"))
            }
            Self::Finish(total) => with_results(plain(total)).include(wgsl!("sum/finish.wgsl")),
            Self::Keys => Source::new().include(wgsl!("sum/keys.wgsl")),
            Self::Bounds => Source::new().include(wgsl!("sum/bounds.wgsl")),
            Self::Short(total) => with_results(with_runs(total)).include(wgsl!("sum/short.wgsl")),
            Self::Pieces(total) => {
                with_table(with_runs(total), 512).include(wgsl!("sum/pieces.wgsl"))
            }
        }
    }
}
