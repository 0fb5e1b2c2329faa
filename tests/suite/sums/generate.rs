//! Seeded indices, offsets and words.

use fastrand::Rng;

use crate::exact::{Layout, from_bits};
use crate::hard;

pub fn special(rng: &mut Rng) -> f32 {
    from_bits(hard::special(rng, Layout::of::<f32>()))
}

/// The same terms as updates in random order.
pub fn scattered<T: Copy>(rng: &mut Rng, offsets: &[u32], values: &[T]) -> (Vec<u32>, Vec<T>) {
    let owners = offsets
        .windows(2)
        .zip(0..)
        .flat_map(|(ends, target)| (ends[0]..ends[1]).map(move |_| target));
    let mut updates: Vec<(u32, T)> = owners.zip(values.iter().copied()).collect();
    rng.shuffle(&mut updates);
    updates.into_iter().unzip()
}

/// Any bits, with the extremes of every type among them.
pub fn words<T: bytemuck::Pod>(rng: &mut Rng, len: usize) -> Vec<T> {
    let edges = [0, 1, 0x7f80_0000, 0x7fff_ffff, 0x8000_0000, 0xff80_0000, u32::MAX];
    let word = |rng: &mut Rng| {
        if rng.u8(..16) == 0 { edges[rng.usize(..edges.len())] } else { rng.u32(..) }
    };
    (0..len).map(|_| bytemuck::cast(word(rng))).collect()
}

/// Half of them name one of three hot targets.
pub fn indices(rng: &mut Rng, len: usize, targets: usize) -> Vec<u32> {
    let targets = targets as u32;
    (0..len)
        .map(|_| if rng.bool() { rng.u32(..targets) } else { rng.u32(..3) * (targets - 1) / 2 })
        .collect()
}

pub fn offsets(first: u32, lengths: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut offsets = vec![first];
    lengths.into_iter().for_each(|len| offsets.push(offsets[offsets.len() - 1] + len));
    offsets
}
