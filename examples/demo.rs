//! Runs a sort, an index sum and a trimmed mean on generated data, and checks each on the host.

use std::time::Instant;

use rankfold::{Argsort, Context, IndexSumOf, RankSort, Shape, StackOf, Trim};

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;
    let adapter = gpu.adapter_info();
    println!("adapter: {} ({}, {})", adapter.name, adapter.backend, adapter.driver_info);
    let mut rng = fastrand::Rng::with_seed(1);

    let keys: Vec<f32> = (0..1 << 16).map(|_| f32::from(rng.i16(-500..500))).collect();
    let stable_order = |row: &[f32]| {
        let mut positions: Vec<u32> = (0..row.len() as u32).collect();
        positions.sort_by(|&a, &b| row[a as usize].total_cmp(&row[b as usize]));
        positions
    };
    let in_rows: Vec<u32> = keys.chunks(128).flat_map(stable_order).collect();
    check("rank sort of 512 rows of 128", &in_rows, || {
        RankSort::new(&gpu).rows(128).argsort().run(&keys)
    })?;
    check("argsort of 65,536 keys", &stable_order(&keys), || Argsort::new(&gpu).run(&keys))?;

    // An `f64` holds these sums exactly, so rounding it gives the one right answer.
    let indices: Vec<u32> = (0..1_000_000).map(|_| rng.u32(..1000)).collect();
    let values: Vec<f32> = indices.iter().map(|_| rng.i32(..) as f32 / 1024.0).collect();
    let mut exact = vec![0.0; 1000];
    for (&index, &value) in indices.iter().zip(&values) {
        exact[index as usize] += f64::from(value);
    }
    let rounded: Vec<f32> = exact.iter().map(|&sum| sum as f32).collect();
    check("exact sum of 1,000,000 values into 1,000 bins", &rounded, || {
        let mut sums = vec![0.0; 1000];
        IndexSumOf::new(&gpu).run(&mut sums, &indices, &values).map(|_| sums)
    })?;

    let shape = Shape::frames(16, 256 * 256);
    let frames: Vec<u16> = (0..shape.elements()).map(|_| rng.u16(..)).collect();
    let trimmed_mean = |pixel: usize| {
        let mut stack: Vec<u16> = frames[pixel..].iter().step_by(shape.inner()).copied().collect();
        stack.sort_unstable();
        stack[2..14].iter().map(|&sample| f32::from(sample)).sum::<f32>() / 12.0
    };
    let means: Vec<f32> = (0..shape.inner()).map(trimmed_mean).collect();
    check("trimmed mean of 16 frames of 256 x 256", &means, || {
        StackOf::new(&gpu, Trim::counts(2, 2)).run(&frames, shape)
    })
}

fn check<T: PartialEq>(
    what: &str,
    expected: &[T],
    run: impl Fn() -> rankfold::Result<Vec<T>>,
) -> rankfold::Result<()> {
    // The first call also compiles the kernels.
    assert!(run()? == expected, "{what}: the result is wrong");
    let start = Instant::now();
    run()?;
    println!("ok  {what}: {:.1} ms with transfers", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}
