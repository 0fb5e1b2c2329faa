//! The closed list of kernel variants, and the WGSL of each. Nothing here knows a device.

pub(crate) mod codes;
mod declarations;
mod digits;
mod directives;
mod interface;
mod network;
mod source;

pub(crate) mod distribution;
mod pass;
pub(crate) mod sort;
pub(crate) mod sum;
mod trim;

pub(crate) use digits::Frame;
pub(crate) use distribution::DistributionKernel;
pub(crate) use interface::{Interface, Param};
pub(crate) use pass::{PassKernel, Scanned, Terms};
pub(crate) use sort::SortKernel;
use source::Source;
pub(crate) use sum::SumKernel;
pub(crate) use trim::{Held, Reading, TrimKernel};

/// The threads of a workgroup, wherever a variant does not choose.
pub(crate) const THREADS: usize = 256;
/// The workgroups that every device allows along one side of a dispatch.
pub(crate) const MAX_GRID_SIDE: usize = 65_535;

/// Each family is an enum with `fn all() -> Vec<Self>` and `fn source(self) -> Source`.
macro_rules! families {
    ($($name:ident($family:ty),)*) => {
        /// One variant of one kernel: the key under which its pipeline is cached.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Kernel {
            $($name($family),)*
        }

        impl Kernel {
            /// Every variant that a planner can choose with the default tuning.
            pub(crate) fn all() -> Vec<Self> {
                let mut all = Vec::new();
                $(all.extend(<$family>::all().into_iter().map(Self::$name));)*
                all
            }

            pub(crate) fn source(self) -> Source {
                match self {
                    $(Self::$name(kernel) => kernel.source(),)*
                }
            }
        }

        $(impl From<$family> for Kernel {
            fn from(kernel: $family) -> Self {
                Self::$name(kernel)
            }
        })*
    };
}

families! {
    Pass(PassKernel),
    Sort(SortKernel),
    Distribution(DistributionKernel),
    Sum(SumKernel),
    Trim(TrimKernel),
}
