//! Seeded inputs that are hard to sum.

use fastrand::Rng;

/// A kind of list of terms for one target.
#[derive(Clone, Copy, Debug)]
pub enum Terms {
    Ordinary,
    Subnormal,
    WholeRange,
    /// Exponents a little further apart than one window of the segment kernels holds.
    Banded,
    Cancelling,
    /// Exactly between two floats, but for a far smaller term, if any.
    Halfway,
    /// Partial sums pass the largest float.
    Huge,
    Special,
}

pub const TERMS: [Terms; 8] = [
    Terms::Ordinary,
    Terms::Subnormal,
    Terms::WholeRange,
    Terms::Banded,
    Terms::Cancelling,
    Terms::Halfway,
    Terms::Huge,
    Terms::Special,
];

fn with_exponent(rng: &mut Rng, exponents: std::ops::Range<u32>) -> f32 {
    let fraction = if rng.u8(..4) == 0 { 0x7f_ffff * rng.u32(..2) } else { rng.u32(..1 << 23) };
    f32::from_bits(rng.u32(..2) << 31 | rng.u32(exponents) << 23 | fraction)
}

pub fn special(rng: &mut Rng) -> f32 {
    let bits = [0, 0x7f80_0000, 0x7f80_0000, 0x7f80_0001, 0x7fc1_2345, 0x7fff_ffff];
    f32::from_bits(rng.choice(bits).unwrap() | rng.u32(..2) << 31)
}

impl Terms {
    /// About `len` terms, shuffled.
    pub fn draw(self, rng: &mut Rng, len: usize) -> Vec<f32> {
        let mut within = |exponents: std::ops::Range<u32>, len| -> Vec<f32> {
            (0..len).map(|_| with_exponent(rng, exponents.clone())).collect()
        };
        let mirrored = |half: Vec<f32>| half.iter().flat_map(|&term| [term, -term]).collect();
        let mut terms: Vec<f32> = match self {
            Self::Ordinary | Self::Special => within(118..132, len),
            Self::Subnormal => within(0..2, len),
            Self::WholeRange => within(0..255, len),
            Self::Cancelling => mirrored(within(0..255, len / 2)),
            Self::Halfway => mirrored(within(120..130, len / 2)),
            Self::Huge => mirrored(within(253..255, len / 2)),
            Self::Banded => {
                let (lowest, span) = (rng.u32(..225), rng.u32(1..31));
                let same_sign = rng.bool();
                let terms = (0..len).map(|_| with_exponent(rng, lowest..lowest + span));
                terms.map(|term| if same_sign { term.abs() } else { term }).collect()
            }
        };
        match self {
            Self::Cancelling if rng.bool() => terms.push(with_exponent(rng, 0..255)),
            Self::Huge => terms.extend((0..rng.u8(..4)).map(|_| with_exponent(rng, 229..255))),
            Self::Special => terms.extend((0..rng.u8(..3)).map(|_| special(rng))),
            Self::Halfway => {
                let exponent = if rng.bool() { rng.u32(125..135) } else { rng.u32(30..255) };
                let decider = if rng.bool() { exponent - 26 } else { rng.u32(..exponent - 26) };
                terms.push(with_exponent(rng, exponent..exponent + 1));
                terms.push(f32::from_bits((exponent - 24) << 23));
                terms.extend(rng.bool().then(|| with_exponent(rng, decider..decider + 1)));
            }
            _ => {}
        }
        rng.shuffle(&mut terms);
        terms
    }

    /// A list of about each length, laid end to end, and their offsets.
    pub fn segments(self, rng: &mut Rng, lengths: &[usize]) -> (Vec<u32>, Vec<f32>) {
        let (mut offsets, mut values) = (vec![0], Vec::new());
        for &len in lengths {
            values.extend(self.draw(rng, len));
            offsets.push(values.len() as u32);
        }
        (offsets, values)
    }
}

/// The same terms as updates in random order.
pub fn scattered(rng: &mut Rng, offsets: &[u32], values: &[f32]) -> (Vec<u32>, Vec<f32>) {
    let owners = offsets
        .windows(2)
        .zip(0..)
        .flat_map(|(ends, target)| (ends[0]..ends[1]).map(move |_| target));
    let mut updates: Vec<(u32, f32)> = owners.zip(values.iter().copied()).collect();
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
