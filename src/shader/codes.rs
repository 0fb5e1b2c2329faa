//! The numbers that Rust and WGSL share. `//#import codes/Op` declares `OP_SUM` and the rest.

/// The NaN that kernels write. Every variant has it as a constant.
pub(crate) const NAN_BITS: u32 = 0x7fc0_0000;

/// An enum whose variants have names in WGSL.
pub(crate) trait Code: Copy + Into<u32> + std::fmt::Debug + 'static {
    const PREFIX: &str;
    const ALL: &[Self];

    /// The prefix, then the variant's name in capitals.
    fn name(self) -> String {
        let mut name = String::from(Self::PREFIX);
        for letter in format!("{self:?}").chars() {
            name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_uppercase());
        }
        name
    }
}

fn constants<C: Code>() -> String {
    C::ALL.iter().map(|&code| format!("const {} = {}u;\n", code.name(), code.into())).collect()
}

macro_rules! codes {
    ($(
        $(#[$doc:meta])*
        $name:ident $prefix:literal { $($(#[$remark:meta])* $variant:ident $(= $value:literal)?),* $(,)? }
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum $name {
                $($(#[$remark])* $variant $(= $value)?),*
            }

            impl Code for $name {
                const PREFIX: &str = $prefix;
                const ALL: &[Self] = &[$(Self::$variant),*];
            }

            impl From<$name> for u32 {
                fn from(code: $name) -> Self {
                    code as Self
                }
            }
        )*

        /// The WGSL constants of the enum with this name.
        pub(super) fn wgsl(name: &str) -> Option<String> {
            match name {
                $(stringify!($name) => Some(constants::<$name>()),)*
                _ => None,
            }
        }
    };
}

codes! {
    /// How the bits of an element are read.
    Kind "KIND" {
        Unsigned,
        Signed,
        Float,
        /// The upper half of an `f32`.
        BrainFloat,
    }

    /// What makes up the word that describes an order. Floats are signed too.
    OrderField "ORDER" { Float = 1, Signed = 2, Descending = 4, NanFirst = 8, Bit = 256 }
    LineKind "LINES" { Rows, Counted, Segments }
    PayloadKind "PAYLOAD" { None, Carried, Numbered }
    /// What the distribution sort moves. Each has one more word to a key than the one before.
    Moved "MOVES" { Keys, Positions, Pairs }
    TieRank "TIES" { Average, Min, Max, Dense, Ordinal }
    /// What is known of the size of a subgroup.
    Lanes "LANES" { Exactly32, AtMost32, Any }
    SegmentStep "" { Check, Windows, Tiles }
    RankStep "" { Map, Heads, Assign }
    SelectStep "" { Best, Gather, Take }

    /// A reduction.
    Op "OP" { Sum, Mean, Count, Min, Max, ArgMin, ArgMax }
    /// How a running total is held.
    Total "TOTAL" {
        /// A wrapping sum, a count, a minimum or a maximum, all in 32 bits.
        Word,
        /// An exact sum of `f32` for a result in `f32`.
        F32,
        /// An exact sum of any integers.
        Integers,
        /// An exact sum of any floats.
        Floats,
        /// A minimum or a maximum of any type, and its position.
        Extreme,
    }

    /// How a statistic follows from the samples in order. The means come first, and the quantiles last.
    Finish "FINISH" {
        KeptMean, WinsorizedMean, Mad, Rank, Middle, Lower, Higher, Nearest, Midpoint, Linear,
    }
    /// What a result of a set of samples is: see [`Measure`](crate::Measure).
    Measured "MEASURE" { Statistic, Median, Deviation, LowerBound, UpperBound }
    /// What a sliding window keeps up to date.
    Slide "SLIDE" {
        /// The place of one or two samples.
        Picks,
        /// Both cuts, and the sum between them.
        Sums,
        Mad,
        /// Any of those, where a window holds samples many times over.
        Folded,
    }
    /// What a window finds past an edge.
    EdgeKind "EDGE" { Fill, Symmetric, Mirror, Nearest, Wrap }
    /// What a pass over very deep stacks does.
    TallyStep "STEP" { Tally, Choose, Add, Finish }
}
