//! The bins of `--into` are joined as values. This is where they must not act like values.

use super::reduction::Op;
use crate::array::{Array, Data, Dtype, Exact, Scalar};
use crate::input::Input;
use crate::terminal;

/// The bins that are NaN, which is never skipped, or -0, which a sum of nothing leaves.
pub fn lasting(op: Op, bins: &Array) -> impl Iterator<Item = (usize, f64)> {
    let lasts =
        move |bin: f64| bin.is_nan() || op == Op::Sum && bin == 0.0 && bin.is_sign_negative();
    bins.exact().map(f64::nearest).enumerate().filter(move |&(_, bin)| lasts(bin))
}

/// Puts back what [`lasting`] found.
pub fn restored(mut results: Array, lasting: &[(usize, f64)]) -> Array {
    if lasting.iter().any(|(_, bin)| bin.is_nan()) && results.data.dtype() != Dtype::F32 {
        results = results.into_f64();
        results.integers.retain(|(at, _)| {
            lasting
                .binary_search_by_key(at, |&(at, _)| at)
                .ok()
                .is_none_or(|found| lasting[found].1 == 0.0)
        });
    }
    for &(at, bin) in lasting {
        match &mut results.data {
            Data::F32(floats) if bin.is_nan() || floats[at] == 0.0 => floats[at] = bin as f32,
            Data::F64(floats) if bin.is_nan() || floats[at] == 0.0 => floats[at] = bin,
            _ => {}
        }
    }
    results
}

/// An empty minimum or maximum of short integers is an end of 32 bits, which longer values lie past.
pub fn notice_narrow_ends(op: Op, bins: &Input, values: &Array) {
    let (ends, outward): ([i128; 2], _) = match op {
        Op::Min => ([i32::MAX.into(), u32::MAX.into()], 1.0),
        Op::Max => ([i32::MIN.into(), 0], -1.0),
        _ => return,
    };
    let end = match bins.array.data.dtype() {
        Dtype::I32 | Dtype::I64 => ends[0],
        Dtype::U32 | Dtype::U64 => ends[1],
        _ => return,
    };
    let is_past = |value: Exact| outward * (f64::nearest(value) - end as f64) > 0.0;
    if bins.array.exact().any(|bin| bin.whole() == Some(end)) && values.exact().any(is_past) {
        terminal::notice(format_args!(
            "{}: {end} may mark an empty bin, but counts as a value; make the bins with --dtype i64",
            bins.name
        ));
    }
}
