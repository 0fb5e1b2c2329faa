//! The arguments of a stack that hold a number for each frame.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::shader::TrimKernel;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::trim) enum EachFrame {
    Scale,
    Offset,
    Weights,
}

/// What a planner needs to know of such numbers.
#[derive(Clone, Debug)]
pub(in crate::trim) struct Summary {
    pub len: usize,
    /// Whether the quicker kernels can take them all.
    pub are_usual: bool,
    /// As many as a network has slots.
    pub leading: Arc<[f32]>,
}

impl EachFrame {
    pub(in crate::trim) const ALL: [Self; 3] = [Self::Scale, Self::Offset, Self::Weights];

    pub(in crate::trim) fn name(self) -> &'static str {
        match self {
            Self::Scale => "scale",
            Self::Offset => "offset",
            Self::Weights => "weights",
        }
    }

    fn usual_sizes(self) -> RangeInclusive<f64> {
        let (least, most) = (f32::MIN_POSITIVE.into(), f32::MAX.into());
        match self {
            // A larger scale would show that a driver has flushed a subnormal sample.
            Self::Scale => least..=f64::from(1 << 20),
            Self::Offset => 0.0..=most,
            Self::Weights => least..=most,
        }
    }

    pub(in crate::trim) fn summary(
        self,
        numbers: impl ExactSizeIterator<Item = f64> + Clone,
    ) -> Summary {
        let [.., slots] = TrimKernel::STACK_SLOTS;
        Summary {
            len: numbers.len(),
            are_usual: numbers.clone().all(|x| x == 0.0 || self.usual_sizes().contains(&x.abs())),
            leading: numbers.take(slots).map(|x| x as f32).collect(),
        }
    }
}
