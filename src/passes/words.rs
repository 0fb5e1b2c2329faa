//! Filling and copying arrays.

use crate::element::{Format, Kind};
use crate::error::Result;
use crate::plan::{Argument, Region, Work};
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
    fill_counted(work, destination, format, raw, None);
}

/// [`fill_elements`], as far as any `count` says.
pub(crate) fn fill_counted(
    work: &mut Work,
    destination: Region,
    format: Format,
    raw: u64,
    count: Option<Region>,
) {
    work.dispatch(PassKernel::FillElements, tiles(destination))
        .bind("results", destination)
        .result_format(format)
        .set_pair(["raw_low", "raw"], raw)
        .counted_by(count)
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

/// [`copy`], for elements that may share their words with others, and as far as any `count` says.
pub(crate) fn copy_elements(
    work: &mut Work,
    source: Region,
    destination: Region,
    count: Option<Region>,
) {
    let format = Format { kind: Kind::Unsigned, bytes: source.element_bytes };
    work.dispatch(PassKernel::CopyElements, tiles(source))
        .bind("values", source)
        .bind("results", destination)
        .value_format(format)
        .result_format(format)
        .counted_by(count)
        .set("len", source.len());
}

/// Has all of `work` use a copy of one argument, so that no dispatch binds it beside another.
pub(crate) fn through_scratch(work: &mut Work, argument: usize) {
    let Argument { region, written, .. } = work.arguments[argument];
    let transfer = |work: &mut Work, source, destination| match region.element_bytes {
        ..4 => copy_elements(work, source, destination, None),
        _ => copy(work, source, destination),
    };
    let stand_in = work.replace_argument(argument, |work, copy| transfer(work, region, copy));
    if written {
        transfer(work, stand_in, region);
    }
}
