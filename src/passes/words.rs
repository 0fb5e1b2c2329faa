//! Filling, copying and scanning arrays of 32-bit words.

use crate::gpu::{Region, Work};
use crate::shader::PassKernel;

fn tiles(words: Region) -> usize {
    words.len().div_ceil(PassKernel::TILE)
}

/// Sets every word of `destination` to `value`.
pub(crate) fn fill(work: &mut Work, destination: Region, value: u32) {
    let destination = destination.cast::<u32>();
    work.dispatch(PassKernel::Fill, tiles(destination))
        .bind("destination", destination)
        .set("len", destination.len())
        .set("value", value);
}

/// Copies `source` to the start of `destination`.
pub(crate) fn copy(work: &mut Work, source: Region, destination: Region) {
    let source = source.cast::<u32>();
    work.dispatch(PassKernel::Copy, tiles(source))
        .bind("source", source)
        .bind("destination", destination.cast::<u32>())
        .set("len", source.len());
}

/// Replaces each word by the wrapping sum of those before it.
pub(crate) fn scan(work: &mut Work, values: Region) {
    let tiles = tiles(values);
    let starts = (tiles > 1).then(|| work.scratch::<u32>(tiles));
    if let Some(starts) = starts {
        work.dispatch(PassKernel::ScanTotals, tiles)
            .bind("values", values)
            .bind("tile_starts", starts)
            .set("len", values.len());
        scan(work, starts);
    }
    work.dispatch(PassKernel::ScanTiles { seeded: starts.is_some() }, tiles)
        .bind("values", values)
        .bind("tile_starts", starts)
        .set("len", values.len());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{Context, Job};

    #[test]
    fn a_scan_of_a_copy_is_right_on_both_sides_of_each_level() {
        let gpu = Context::new().unwrap();
        let tile = PassKernel::TILE;
        for len in [0, 1, tile, tile + 1, tile * tile, tile * tile + 1] {
            let values: Vec<u32> =
                (0..len as u32).map(|at| at.wrapping_mul(2_654_435_761)).collect();
            let mut work = Work::new();
            let (input, output) =
                (work.input::<u32>("input", len), work.output::<u32>("output", len));
            copy(&mut work, input, output);
            scan(&mut work, output);

            let mut job = Job::new(&gpu);
            let input = pollster::block_on(job.uploaded(&values)).unwrap();
            let output = job.array::<u32>(len).unwrap();
            job.submit(&work, &[input.raw(), output.raw()]).unwrap();
            let sums = pollster::block_on(job.read(&output)).unwrap();
            let step =
                |sum: &mut u32, &value: &u32| Some(std::mem::replace(sum, sum.wrapping_add(value)));
            assert!(sums.into_iter().eq(values.iter().scan(0, step)), "{len} words");
        }
    }
}
