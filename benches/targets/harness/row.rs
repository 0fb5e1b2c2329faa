//! What is measured for a case.

use super::bench::Kernels;
use super::peers::Answer;
use super::stopwatch::Timer;

/// A case may take this many percent longer than in the release.
pub const ALLOWED_PERCENT: f64 = 5.0;

pub fn is_too_slow(speed_over_release: f64) -> bool {
    1.0 / speed_over_release > 1.0 + ALLOWED_PERCENT / 100.0
}

pub struct Row {
    pub name: String,
    pub bytes: Option<usize>,
    /// One for each variant.
    pub timings: Vec<Result<Timing, String>>,
    pub peers: Vec<Answer>,
}

pub struct Timing {
    pub knobs: String,
    pub timer: Timer,
    pub ms: f64,
    /// Wall time, with whatever had to be compiled and allocated.
    pub first_call_ms: f64,
    pub megahertz: Option<u32>,
    pub kernels: Kernels,
    /// `None` in a run without the release.
    pub release: Option<Result<ReleaseTiming, String>>,
}

pub struct ReleaseTiming {
    pub ms: f64,
    /// Our speed over the release's, from neighbouring rounds.
    pub our_speed: f64,
    pub kernels: Kernels,
}

impl Row {
    pub fn gigabytes_a_second(&self, timing: &Timing) -> Option<f64> {
        self.bytes.map(|bytes| bytes as f64 / timing.ms / 1e6)
    }
}
