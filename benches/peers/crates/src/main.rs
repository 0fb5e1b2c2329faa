//! Sorts by other Rust crates: lampshade on the GPU and rayon on the host. Both by wall time.

use std::error::Error;
use std::time::Instant;

use lampshade::{Context, KeyValueSoaSorter, KeyValueSorter, Sorter};
use rayon::prelude::*;
use serde_json::{Value, json};
use wgpu::util::DeviceExt;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// As for rankfold's wall times, the median is of every warm run in this many seconds.
const TIMING_SECONDS: f64 = 0.6;
const LEAST_RUNS: usize = 7;
/// Long enough for an idle card to raise its clock.
const FIRST_WARM_UP_SECONDS: f64 = 1.5;

fn median(mut run: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    run()?;
    let start = Instant::now();
    let mut times = Vec::new();
    while times.len() < LEAST_RUNS || start.elapsed().as_secs_f64() < TIMING_SECONDS {
        times.push(run()?);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn complete(
    gpu: &Context,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), lampshade::Error>,
) -> Outcome<f64> {
    let start = Instant::now();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    record(&mut encoder)?;
    gpu.queue.submit([encoder.finish()]);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn random_words(gpu: &Context, len: u32) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    let words: Vec<u32> = (0..len).map(|_| fastrand::u32(..)).collect();
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&words),
        usage: Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
    })
}

fn open_warm() -> Outcome<Context> {
    let gpu = pollster::block_on(Context::init())?;
    if gpu.adapter_info.device_type != wgpu::DeviceType::Cpu {
        let start = Instant::now();
        while start.elapsed().as_secs_f64() < FIRST_WARM_UP_SECONDS {
            keys(&gpu, 1 << 22)?;
        }
    }
    Ok(gpu)
}

fn keys(gpu: &Context, n: u32) -> Outcome<f64> {
    let (input, output) = (random_words(gpu, n), random_words(gpu, n));
    let mut sorter = Sorter::from_context(gpu);
    median(|| complete(gpu, |encoder| sorter.record_sort(encoder, &input, &output, n)))
}

/// The faster of its two layouts: keys and values interleaved, or apart.
fn pairs(gpu: &Context, n: u32, portable: bool) -> Outcome<f64> {
    let (device, queue) = (&gpu.device, &gpu.queue);
    let (mut interleaved, mut apart) = match portable {
        true => {
            (KeyValueSorter::new(device, queue), KeyValueSoaSorter::new_portable(device, queue))
        }
        false => (KeyValueSorter::from_context(gpu), KeyValueSoaSorter::from_context(gpu)),
    };
    let (input, output) = (random_words(gpu, 2 * n), random_words(gpu, 2 * n));
    let (keys, values) = (random_words(gpu, n), random_words(gpu, n));
    let sort_interleaved =
        || complete(gpu, |encoder| interleaved.record_sort(encoder, &input, &output, n));
    let sort_apart = || {
        complete(gpu, |encoder| {
            encoder.copy_buffer_to_buffer(&input, 0, &keys, 0, keys.size());
            Ok(())
        })?;
        complete(gpu, |encoder| apart.record_sort(encoder, &keys, &values, n))
    };
    Ok(median(sort_interleaved)?.min(median(sort_apart)?))
}

/// Packs each key above its position, which is faster than a stable sort through the positions.
fn parallel_argsort(n: u32) -> Outcome<f64> {
    let keys: Vec<f32> = (0..n).map(|_| fastrand::f32()).collect();
    let (mut packed, mut positions) = (vec![0u64; keys.len()], vec![0u32; keys.len()]);
    let run = || {
        let start = Instant::now();
        packed.par_iter_mut().zip(&keys).enumerate().for_each(|(at, (slot, key))| {
            *slot = u64::from(key.to_bits()) << 32 | at as u64;
        });
        packed.par_sort_unstable();
        positions.par_iter_mut().zip(&packed).for_each(|(at, &pair)| *at = pair as u32);
        std::hint::black_box(&positions);
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    median(run)
}

fn answer(gpu: &mut Option<Context>, line: &str) -> Outcome<f64> {
    let request: Value = serde_json::from_str(line)?;
    let n = u32::try_from(request["n"].as_u64().ok_or("the request lacks n")?)?;
    if request["task"] == "parallel_argsort" {
        return parallel_argsort(n);
    }
    let gpu = match gpu {
        Some(gpu) => gpu,
        None => gpu.insert(open_warm()?),
    };
    match request["task"].as_str() {
        Some("keys") => keys(gpu, n),
        Some("pairs") => pairs(gpu, n, false),
        Some("portable_pairs") => pairs(gpu, n, true),
        other => Err(format!("unknown task {other:?}").into()),
    }
}

fn main() -> Outcome<()> {
    let mut gpu = None;
    for line in std::io::stdin().lines() {
        match answer(&mut gpu, &line?) {
            Ok(ms) => println!("{}", json!({"ms": ms})),
            Err(error) => println!("{}", json!({"error": error.to_string()})),
        }
    }
    Ok(())
}
