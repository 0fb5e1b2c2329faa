//! Filling, copying and scanning arrays of 32-bit words.

use crate::element::Format;
use crate::error::Result;
use crate::plan::{Region, Work};
use crate::shader::{Kernel, PassKernel};

fn tiles(words: Region) -> usize {
    words.len().div_ceil(PassKernel::TILE)
}

pub(crate) const FILL: Kernel = Kernel::Pass(PassKernel::Fill);

/// Sets every word of `destination` to `value`.
pub(crate) fn fill(work: &mut Work, destination: Region, value: u32) {
    let destination = destination.as_words();
    work.dispatch(FILL, tiles(destination))
        .bind("destination", destination)
        .set("len", destination.len())
        .set("value", value);
}

/// Sets every element of `destination` to a raw one.
pub(crate) fn fill_elements(work: &mut Work, destination: Region, format: Format, raw: u64) {
    work.dispatch(PassKernel::FillElements, tiles(destination))
        .bind("results", destination)
        .result_format(format)
        .set_pair(["raw_low", "raw"], raw)
        .set("len", destination.len());
}

/// Adds one to the argument `receipt`.
pub(crate) fn sign(work: &mut Work) -> Result<()> {
    let receipt = work.output("receipt", Format::U32, 1)?;
    work.dispatch(PassKernel::Sign, 1).bind("receipt", receipt);
    Ok(())
}

/// Fills the scratch of `work` with garbage, so that tests notice a kernel that reads it before writing.
pub(crate) fn garbage_for(work: &Work) -> Work {
    let mut filling = Work::new(work.profile.clone());
    for &bytes in &work.scratch {
        let words = filling.scratch(bytes.div_ceil(4));
        fill(&mut filling, words, 0xdead_beef);
    }
    filling
}

/// Copies `source` to the start of `destination`.
pub(crate) fn copy(work: &mut Work, source: Region, destination: Region) {
    let source = source.as_words();
    work.dispatch(PassKernel::Copy, tiles(source))
        .bind("source", source)
        .bind("destination", destination.as_words())
        .set("len", source.len());
}

/// Replaces each word by the wrapping sum of those before it.
pub(crate) fn scan(work: &mut Work, values: Region) {
    let tiles = tiles(values);
    let starts = (tiles > 1).then(|| work.scratch(tiles));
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
    use crate::call::Call;
    use crate::gpu::Context;

    #[test]
    fn a_scan_of_a_copy_is_right_on_both_sides_of_each_level() {
        let gpu = Context::new().unwrap();
        let tile = PassKernel::TILE;
        for len in [0, 1, tile, tile + 1, tile * tile, tile * tile + 1] {
            let values: Vec<u32> =
                (0..len as u32).map(|at| at.wrapping_mul(2_654_435_761)).collect();
            let call = Call::new(&gpu, |work: &mut Work| {
                let input = work.input("input", Format::U32, len)?;
                let output = work.output("output", Format::U32, len)?;
                copy(work, input, output);
                scan(work, output);
                Ok(())
            });
            let sums = pollster::block_on(async {
                let mut job = call.start().await?;
                job.upload("input", &values).await?;
                job.submit(crate::host::Part::whole(len)).await?;
                job.read::<u32>("output").await
            });
            let step =
                |sum: &mut u32, &value: &u32| Some(std::mem::replace(sum, sum.wrapping_add(value)));
            assert!(sums.unwrap().into_iter().eq(values.iter().scan(0, step)), "{len} words");
        }
    }
}
