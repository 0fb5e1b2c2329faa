//! Tells the caller how far a call has come, and lets it cancel.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::gpu::Context;

/// The part of a call's `total` that one step stands for.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    start: usize,
    end: usize,
    total: usize,
}

impl Part {
    pub(crate) fn whole(total: usize) -> Self {
        Self { start: 0, end: total, total }
    }

    /// These `steps` of this part, if it is cut into `all`.
    pub(crate) fn share(self, steps: Range<usize>, all: usize) -> Self {
        let at = |step| {
            self.start
                + ((self.end - self.start) as u128 * step as u128 / all.max(1) as u128) as usize
        };
        Self { start: at(steps.start), end: at(steps.end), ..self }
    }

    /// Reports that this `fraction` of the part is done.
    pub(crate) fn report(self, gpu: &Context, fraction: f64) {
        if let Some(report) = &gpu.watchers.progress {
            report(self.start + ((self.end - self.start) as f64 * fraction) as usize, self.total);
        }
    }
}

impl Context {
    pub(super) fn check_cancelled(&self) -> Result<()> {
        match &self.watchers.cancelled {
            Some(cancelled) if cancelled() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// For work that is no part of the caller's total.
    pub(super) fn without_progress(&self) -> Self {
        let mut gpu = self.clone();
        gpu.watchers.progress = None;
        gpu
    }
}
