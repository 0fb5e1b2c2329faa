//! Keys spread in the ways that decide which path the distribution sort takes.

use fastrand::Rng;
use rankfold::Context;
use rankfold::unstable::{self, knobs};

/// Enough for two buckets to a part, and no whole number of tiles.
pub const LEN: usize = 100_003;

/// Gives lines of any length to the distribution sort.
pub fn distributing(gpu: &Context) -> Context {
    let shortest = [knobs::order::SHORTEST_DISTRIBUTED, knobs::order::SHORTEST_WIDE_DISTRIBUTED];
    unstable::tuned(gpu, &shortest.map(|knob| (knob, 0)))
}

/// Has it overlook copies, as if they had hidden from its sample.
pub fn unsuspecting(gpu: &Context) -> Context {
    let copies = [knobs::order::MOST_COPIES, knobs::order::MOST_WIDE_COPIES];
    unstable::tuned(&distributing(gpu), &copies.map(|knob| (knob, 1 << 30)))
}

pub fn drawn<K>(len: usize, draw: impl Fn(&mut Rng) -> K) -> Vec<K> {
    let mut rng = Rng::with_seed(len as u64);
    (0..len).map(|_| draw(&mut rng)).collect()
}

/// Nearly normal, with no zero.
pub fn bell(rng: &mut Rng) -> f64 {
    rng.f64() + rng.f64() + rng.f64() + rng.f64() - 2.0
}

pub fn smooth(len: usize) -> Vec<f32> {
    drawn(len, |rng| bell(rng) as f32)
}

/// Puts `others` at places all over the keys.
pub fn among<K: Copy>(mut keys: Vec<K>, others: &[K]) -> Vec<K> {
    let step = keys.len() / others.len();
    keys.iter_mut().skip(step / 2).step_by(step).zip(others).for_each(|(key, &other)| *key = other);
    keys
}

/// Few enough copies for a batch, but so many that its cells need the bitonic network.
pub fn crowded(len: usize) -> Vec<f32> {
    among(smooth(len), &[0.25; 300])
}

/// More copies than a batch holds, but fewer than a part.
pub fn overflowing(len: usize) -> Vec<f32> {
    among(smooth(len), &[0.25; 1600])
}
