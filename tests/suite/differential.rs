//! Draws an operation, its options, type, shape and route, a budget and a device, and asks the oracles.

use std::collections::HashMap;
use std::env;

use fastrand::Rng;
use rankfold::unstable::{self, Options, knobs};
use rankfold::{Context, wgpu};

use crate::support::{ROUTES, Route, in_one_buffer, open, portable, without_guards};
use crate::{blocks, order, sums, trim};

/// Each draws a case and checks it.
pub const FAMILIES: [fn(&mut Draw); 4] =
    [order::random::check, sums::random::check, trim::random::check, blocks::random::check];

/// One case in the making.
pub struct Draw<'a> {
    pub gpu: &'a Context,
    pub route: Route,
    pub rng: Rng,
    /// The most elements that an array may have.
    pub most: usize,
}

impl Draw<'_> {
    /// From 0 to `most`, at every scale, and often beside a power of two.
    pub fn size(&mut self, most: usize) -> usize {
        let scale = 1 << self.rng.u32(..=most.max(1).ilog2() + 1);
        let size = if self.rng.u8(..4) == 0 {
            scale + self.rng.usize(..3) - 1
        } else {
            self.rng.usize(scale / 2..=scale)
        };
        size.min(most)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Often none, and now and then one past the end.
    pub fn count(&mut self, len: usize) -> Option<u32> {
        let within = self.size(len) as u32;
        self.pick(&[None, None, Some(within), Some(within), Some(u32::MAX)])
    }

    /// Segments of mixed lengths, which may leave elements out at both ends.
    pub fn offsets(&mut self, len: usize) -> Vec<u32> {
        let (mut offsets, longest) = (vec![self.size(len.min(3)) as u32], self.size(len));
        for _ in 0..self.size(2000) {
            let end = offsets[offsets.len() - 1] as usize + self.size(longest);
            offsets.push(end.min(len) as u32);
        }
        offsets
    }

    /// The most elements of this size in an array that must fit a binding, at an awkward offset.
    pub fn most_bound(&self, element_bytes: usize) -> usize {
        let binding = self.gpu.device().limits().max_storage_buffer_binding_size;
        self.most.min((binding as usize - 256) / element_bytes)
    }

    /// The most elements in an array that is streamed from a slice, and must otherwise fit a binding.
    pub fn most_streamed(&self) -> usize {
        if self.route == Route::Recorded { self.most_bound(4) } else { self.most }
    }
}

/// The bytes of a binding, where they are not the adapter's or the default.
const SMALL_BINDINGS: [u64; 2] = [1 << 17, 300_000];

fn open_device(kind: usize) -> Context {
    let small =
        |bytes| wgpu::Limits { max_storage_buffer_binding_size: bytes, ..Default::default() };
    let (limits, portable) = match kind {
        0 => (None, false),
        1 => (Some(wgpu::Limits::default()), true),
        _ => (Some(small(SMALL_BINDINGS[kind % 2])), kind == 2),
    };
    open(Options { limits, portable, ..Options::default() })
}

fn check(devices: &mut HashMap<usize, Context>, seed: u64, most: usize) {
    let mut rng = Rng::with_seed(seed).fork();
    let kind = rng.usize(..4);
    let device = devices.entry(kind).or_insert_with(|| open_device(kind));
    let budget = [4 << 20, 5_000_000, 512 << 20][rng.usize(..3)];
    device.set_memory_budget(budget).unwrap();
    let settings = [
        (knobs::host::STAGING_KIB, 64),
        (knobs::host::SUBMISSION_MS, 0),
        (knobs::trim::BAND_KIB, 16),
        (knobs::trim::BATCH_SAMPLES, 3000),
        (knobs::trim::BUSY_THREADS, 1),
        (knobs::trim::MOST_VISITS, 200),
        (knobs::trim::SORTED_SEGMENT, 30_000),
        (knobs::order::RADIX_SCAN_TILES, 2),
        (knobs::order::MOST_COPIES, 1 << 30),
        (knobs::sum::CELL_THREADS, 256),
        (knobs::sum::PIECE_THREADS, 16),
        (knobs::sum::FEW_UPDATES, 300),
        (knobs::sort::FEWEST_SELECTED, 0),
        (knobs::sort::RANKS_A_SWEEP, 500),
    ];
    let settings = Vec::from_iter(settings.into_iter().filter(|_| rng.u8(..4) == 0));
    let gpu = unstable::tuned(device, &settings);
    let gpu = &if rng.bool() { order::spreads::distributing(&gpu) } else { gpu };
    let route = ROUTES[rng.usize(..3)];
    let family = FAMILIES[rng.usize(..FAMILIES.len())];
    let placing = rng.u8(..3);
    let draw = &mut Draw { gpu, route, rng, most };
    match placing {
        0 => family(draw),
        1 => without_guards(|| family(draw)),
        _ => in_one_buffer(gpu, || family(draw)),
    }
}

/// Says how to repeat the case that is running, if it fails.
struct Running(u64, usize);

impl Drop for Running {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "Repeat with RANKFOLD_TEST_SEED={} RANKFOLD_TEST_CASES=1 RANKFOLD_TEST_SIZE={}",
                self.0, self.1
            );
        }
    }
}

#[test]
fn random_calls_on_random_devices_match_the_oracles() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let (first, cases) = (number("RANKFOLD_TEST_SEED", 0), number("RANKFOLD_TEST_CASES", 36));
    let (most, mut devices) = (number("RANKFOLD_TEST_SIZE", 100_000) as usize, HashMap::new());
    assert!(cases > 0);
    for seed in first..first + cases {
        let _running = Running(seed, most);
        check(&mut devices, seed, most);
    }
}

/// Such a buffer cannot be bound as vectors.
#[test]
fn arrays_in_buffers_of_under_16_bytes() {
    for seed in 0..120 {
        let family = FAMILIES[seed % FAMILIES.len()];
        let (gpu, rng) = (portable(), Rng::with_seed(seed as u64).fork());
        without_guards(|| family(&mut Draw { gpu, route: Route::Recorded, rng, most: 3 }));
    }
}
