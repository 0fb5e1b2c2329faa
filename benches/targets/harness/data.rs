//! Seeded inputs, made on every core.

use fastrand::Rng;
use rayon::prelude::*;

/// Elements that share a generator. Fixed, so that the data does not depend on the core count.
const BLOCK: usize = 1 << 16;

/// `[element(0), element(1), ..]`.
pub fn generate<T: Send>(len: usize, element: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    (0..len).into_par_iter().map(element).collect()
}

/// `len` independent draws.
pub fn sample<T: Clone + Default + Send>(
    len: usize,
    seed: u64,
    draw: impl Fn(&mut Rng) -> T + Sync,
) -> Vec<T> {
    let mut out = vec![T::default(); len];
    out.par_chunks_mut(BLOCK).enumerate().for_each(|(number, block)| {
        let mut rng = Rng::with_seed((seed << 40) ^ (number * BLOCK) as u64).fork();
        block.fill_with(|| draw(&mut rng));
    });
    out
}

/// Uniform over every `u32`.
pub fn words(len: usize, seed: u64) -> Vec<u32> {
    sample(len, seed, |rng| rng.u32(..))
}

/// Uniform over the multiples of 2^-24 in `0..1`, like `torch.rand`.
pub fn unit_floats(len: usize, seed: u64) -> Vec<f32> {
    sample(len, seed, |rng| (rng.u32(..) >> 8) as f32 / (1 << 24) as f32)
}

/// The standard normal distribution, by the Box-Muller transform.
pub fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

/// Zipf's law with exponent 1.2, by Devroye's rejection method.
pub fn zipf(rng: &mut Rng) -> u64 {
    let bound = 2f64.powf(0.2);
    loop {
        let rank = (1.0 - rng.f64()).powi(-5).floor();
        let ratio = (1.0 + 1.0 / rank).powf(0.2);
        if rank < i64::MAX as f64
            && rng.f64() * rank * (ratio - 1.0) / (bound - 1.0) <= ratio / bound
        {
            return rank as u64;
        }
    }
}

/// The offsets of segments of `length` over `n` elements. The last may be shorter.
pub fn even_offsets(n: usize, length: usize) -> Vec<u32> {
    (0..n as u32).step_by(length).chain([n as u32]).collect()
}

/// Pareto lengths of shape 1.05: most segments are tiny, and a few hold most of the `n` elements.
pub fn power_law_offsets(n: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(1);
    let next = |&start: &u32| {
        let length = rng.f64().max(1e-7).powf(-1.0 / 1.05) as u32;
        (start < n as u32).then(|| (start + length).min(n as u32))
    };
    std::iter::successors(Some(0), next).collect()
}
