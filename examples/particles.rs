//! Finds the neighbours of particles on a grid and sums their forces exactly, in one encoder.
//!
//! The terms come in another order at every run, as they would with float atomics. The sums have the
//! same bits all the same.

use rankfold::{Context, Fill, Gather, IndexSumOf, Kernel, SegmentOffsets, SortPairs};

const WGSL: &str = include_str!("particles.wgsl");
const PARTICLES: usize = 10_000;
const MOST_TERMS: usize = 16 * PARTICLES;
const REACH: f32 = 16.0;
const CELLS: usize = 64 * 64;

/// A position, a charge and padding.
type Particle = [f32; 4];

/// Whole positions and charges that are powers of two make each term exact on any device. Their sums still
/// need more bits than an `f32` has.
fn scatter() -> Vec<Particle> {
    let mut rng = fastrand::Rng::with_seed(1);
    let particle = |_| {
        let [x, y] = [(); 2].map(|()| rng.u32(..1024) as f32);
        [x, y, (1 << rng.u32(..16)) as f32, 0.0]
    };
    (0..PARTICLES).map(particle).collect()
}

/// By a sweep along x, with no grid. An `f64` holds these sums exactly.
fn forces_on_the_cpu(particles: &[Particle]) -> Vec<f32> {
    let mut by_x = particles.to_vec();
    by_x.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let force = |&[x, y, charge, _]: &Particle| {
        let from = |x: f32| by_x.partition_point(|other| other[0] < x);
        let mut sum = [0.0; 2];
        for other in &by_x[from(x - REACH)..from(x + REACH)] {
            let [across, down] = [x - other[0], y - other[1]];
            let overlap = (REACH * REACH - across * across - down * down).max(0.0);
            sum[0] += f64::from(across * overlap * charge * other[2]);
            sum[1] += f64::from(down * overlap * charge * other[2]);
        }
        sum.map(|exact| exact as f32)
    };
    particles.iter().flat_map(force).collect()
}

fn main() -> rankfold::Result<()> {
    let (gpu, scattered) = (&Context::new()?, scatter());

    // Once: the arrays, the kernels and the steps between them.
    let (particles, sorted) = (gpu.upload(scattered.as_flattened())?, gpu.zeros(4 * PARTICLES)?);
    let words = |len| gpu.zeros::<u32>(len);
    let (cells, order, offsets) = (words(PARTICLES)?, words(PARTICLES)?, words(CELLS + 1)?);
    let (term_count, owners) = (words(1)?, words(MOST_TERMS)?);
    let (terms, forces) = (gpu.zeros(2 * MOST_TERMS)?, gpu.zeros(2 * PARTICLES)?);
    let find_cells = Kernel::with_entry(gpu, WGSL, "find_cells")?;
    let push = Kernel::with_entry(gpu, WGSL, "push")?;
    let sort = SortPairs::new(gpu).key_bits(CELLS.ilog2());
    let (bin, gather, fill) = (SegmentOffsets::new(gpu), Gather::new(gpu).width(4), Fill::new(gpu));
    let sum = IndexSumOf::<f32>::new(gpu).width(2).overwrite(0.0).count_from(&term_count);
    sort.prepare(PARTICLES)?;
    bin.prepare(PARTICLES, CELLS)?;
    gather.prepare(PARTICLES)?;
    fill.prepare(1)?;
    sum.prepare(MOST_TERMS, PARTICLES)?;

    let expected = forces_on_the_cpu(&scattered);
    for run in 1..=3 {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let finding = find_cells.bind("particles", &particles).bind("cells", &cells);
        finding.bind("order", &order).record(&mut encoder, PARTICLES)?;
        sort.record(&mut encoder, &cells, &order)?;
        bin.record(&mut encoder, &cells, &offsets)?;
        gather.record(&mut encoder, &particles, &order, &sorted)?;
        fill.record(&mut encoder, &term_count, 0)?;
        push.bind("particles", &sorted)
            .bind("order", &order)
            .bind("offsets", &offsets)
            .bind("term_count", &term_count)
            .bind("owners", &owners)
            .bind("terms", &terms)
            .record(&mut encoder, PARTICLES)?;
        sum.record(&mut encoder, &forces, &owners, &terms)?;
        gpu.queue().submit([encoder.finish()]);

        let found = gpu.read(&term_count)?[0] as usize;
        assert!(found <= MOST_TERMS, "there is no room for {found} terms");
        let same_bits = |(a, b): (&f32, &f32)| a.to_bits() == b.to_bits();
        assert!(gpu.read(&forces)?.iter().zip(&expected).all(same_bits));
        println!("run {run}: {found} terms give every force the bits of its exact sum");
    }
    Ok(())
}
