//! Rounds of timed runs, and the rule for when there are enough of them.

use std::time::{Duration, Instant};

use rankfold::{Context, wgpu};

use super::Outcome;

/// The runs in a round of GPU times.
const BATCH: u32 = 7;
/// A round of wall times has at least these runs, and lasts at least this long.
const LEAST_WALL_RUNS: usize = 3;
const LEAST_WALL_TIME: Duration = Duration::from_millis(20);
const LEAST_ROUNDS: usize = 4;
/// Two rounds in a row that differ by less than this share have settled.
const TOLERANCE: f64 = 0.02;
/// How long each side may take to settle. A host's short wall times drift too much ever to do so.
pub const PATIENCE: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, PartialEq)]
pub enum Timer {
    Gpu,
    Wall,
    Host,
}

impl Timer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Wall => "wall",
            Self::Host => "host",
        }
    }
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0
}

/// One side's times, in milliseconds.
#[derive(Default)]
pub struct Rounds {
    times: Vec<f64>,
    medians: Vec<f64>,
}

impl Rounds {
    pub fn add(&mut self, round: Vec<f64>) {
        self.times.extend(&round);
        self.medians.push(median(round));
    }

    pub fn count(&self) -> usize {
        self.medians.len()
    }

    pub fn median(&self) -> f64 {
        median(self.times.clone())
    }

    pub fn suffice(&self, timer: Timer, spent: Duration) -> bool {
        let agree = |&[before, last]: &[f64; 2]| (last - before).abs() <= TOLERANCE * before;
        let settled = timer == Timer::Gpu && self.medians.last_chunk().is_some_and(agree);
        self.count() >= LEAST_ROUNDS && (settled || spent >= PATIENCE)
    }

    /// Compares each round with the one that ran next to it, so that drift cancels.
    pub fn speed_over(&self, other: &Self) -> f64 {
        median(self.medians.iter().zip(&other.medians).map(|(own, other)| other / own).collect())
    }
}

/// Repeats a run that gives its own time.
pub fn wall_round(run: impl Fn() -> Outcome<f64>) -> Outcome<Vec<f64>> {
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < LEAST_WALL_RUNS || start.elapsed() < LEAST_WALL_TIME {
        times.push(run()?);
    }
    Ok(times)
}

/// The milliseconds that `work` takes by the host's clock.
pub fn wall_ms(work: impl FnOnce() -> Outcome) -> Outcome<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// Submits `BATCH` runs together, and gives the GPU's time for each without its `reset`.
pub fn gpu_round(
    gpu: &Context,
    reset: impl Fn(&mut wgpu::CommandEncoder),
    record: impl Fn(&mut wgpu::CommandEncoder) -> rankfold::Result<()>,
) -> Outcome<Vec<f64>> {
    use wgpu::BufferUsages as Usage;

    let (device, queue) = (gpu.device(), gpu.queue());
    let count = 2 * BATCH;
    let queries = device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count,
    });
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(count * wgpu::QUERY_SIZE),
            usage,
            mapped_at_creation: false,
        })
    };
    let resolved = buffer(Usage::QUERY_RESOLVE | Usage::COPY_SRC);
    let readable = buffer(Usage::MAP_READ | Usage::COPY_DST);

    let mut encoder = device.create_command_encoder(&Default::default());
    for run in 0..BATCH {
        reset(&mut encoder);
        encoder.write_timestamp(&queries, 2 * run);
        record(&mut encoder)?;
        encoder.write_timestamp(&queries, 2 * run + 1);
    }
    encoder.resolve_query_set(&queries, 0..count, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, None);
    queue.submit([encoder.finish()]);
    readable.map_async(wgpu::MapMode::Read, .., |_| ());
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..)?);
    let ms_per_tick = f64::from(queue.get_timestamp_period()) / 1e6;
    Ok(ticks.chunks(2).map(|run| run[1].wrapping_sub(run[0]) as f64 * ms_per_tick).collect())
}
