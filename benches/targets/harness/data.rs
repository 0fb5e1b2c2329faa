//! Seeded inputs and reference results, computed on every core.

use fastrand::Rng;

/// Elements that share a generator. Fixed, so that the data does not depend on the core count.
const BLOCK: usize = 1 << 16;

/// Calls `fill(start, block)` for consecutive blocks of `block_len` elements, in parallel.
pub fn fill_blocks<T: Send>(
    out: &mut [T],
    block_len: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) {
    let blocks = std::sync::Mutex::new(out.chunks_mut(block_len).enumerate());
    let next = || blocks.lock().expect("taking a block cannot panic").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((index, block)) = next() {
                    fill(index * block_len, block);
                }
            });
        }
    });
}

/// `[element(0), element(1), ..]`.
pub fn generate<T: Clone + Default + Send>(
    len: usize,
    element: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let mut out = vec![T::default(); len];
    fill_blocks(&mut out, (len / 256).clamp(1, BLOCK), |start, block| {
        for (position, slot) in (start..).zip(block) {
            *slot = element(position);
        }
    });
    out
}

/// `len` independent draws.
pub fn sample<T: Clone + Default + Send>(
    len: usize,
    seed: u64,
    draw: impl Fn(&mut Rng) -> T + Sync,
) -> Vec<T> {
    let mut out = vec![T::default(); len];
    fill_blocks(&mut out, BLOCK, |start, block| {
        let mut rng = Rng::with_seed((seed << 40) ^ start as u64).fork();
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
