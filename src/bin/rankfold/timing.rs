//! The figures of `--timing`.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::terminal;

#[derive(Clone, Copy)]
pub enum Stage {
    Reading,
    /// Opening the device and compiling kernels.
    SetUp,
    Transfer,
    Kernels,
    Writing,
}

const NAMES: [&str; 5] = ["reading", "set-up", "transfer", "kernels", "writing"];

static START: OnceLock<Instant> = OnceLock::new();
static NANOSECONDS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];

pub fn start() {
    START.get_or_init(Instant::now);
}

pub fn is_on() -> bool {
    START.get().is_some()
}

impl Stage {
    pub fn add(self, time: Duration) {
        NANOSECONDS[self as usize].fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub fn measure<T>(self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.add(start.elapsed());
        result
    }
}

pub fn report() {
    let Some(start) = START.get() else { return };
    let stages = NAMES.iter().zip(&NANOSECONDS);
    let stages =
        stages.map(|(name, time)| format!("{name} {:.3} s, ", time.load(Relaxed) as f64 / 1e9));
    terminal::notice(format_args!(
        "{}total {:.3} s",
        String::from_iter(stages),
        start.elapsed().as_secs_f64()
    ));
}
