//! GPU time from timestamps, and the rule for when a time has settled.

use std::time::{Duration, Instant};

use rankfold::{Context, wgpu};

use super::Outcome;

/// Runs whose median is one reading.
const BATCH: u32 = 7;
/// Two readings in a row that differ by less than this share have settled.
const TOLERANCE: f64 = 0.02;
/// How long to wait for that. The median of every run is taken afterwards.
const PATIENCE: Duration = Duration::from_millis(600);

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The median time, once batches of runs agree.
pub fn settle(mut batch: impl FnMut() -> Outcome<Vec<f64>>) -> Outcome<f64> {
    let start = Instant::now();
    let mut all = batch()?;
    let mut previous = median(all.clone());
    while start.elapsed() < PATIENCE {
        let times = batch()?;
        all.extend(&times);
        let reading = median(times);
        if (reading - previous).abs() <= TOLERANCE * previous {
            return Ok(reading);
        }
        previous = reading;
    }
    Ok(median(all))
}

/// The median of as many runs as fit in `PATIENCE`. A host's short wall times drift too much to settle.
pub fn sustained(mut run: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    let start = Instant::now();
    let mut all = Vec::new();
    while all.len() < BATCH as usize || start.elapsed() < PATIENCE {
        all.push(run()?);
    }
    Ok(median(all))
}

/// The milliseconds that `work` takes by the host's clock.
pub fn wall_ms(work: impl FnOnce() -> Outcome) -> Outcome<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// Submits `BATCH` runs together, and gives the GPU's time for each without its `reset`.
pub fn gpu_batch(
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
