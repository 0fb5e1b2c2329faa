//! Rounds results to the type in which they are stored, and says where that matters.

use crate::array::{Array, Data, Dtype, Exact, Kind, Scalar, with_values};
use crate::terminal;

/// Rounding matters where it moves a result by more than this part of the range of all.
const TOLERANCE: f64 = 1e-4;

/// The nearest values, with ties to even. An integer type takes its nearest end for what lies past
/// that, and 0 for NaN.
pub fn round(results: &Array, dtype: Dtype) -> Data {
    match dtype {
        Dtype::F16 => Data::F16(results.values().into()),
        Dtype::F32 => Data::F32(results.values().into()),
        Dtype::F64 => Data::F64(results.values().into()),
        _ => {
            let values = 1i128 << (8 * dtype.size());
            let least = if dtype.kind() == Kind::Signed { -values / 2 } else { 0 };
            let clamped =
                |value| Exact::Integer(nearest_integer(value).clamp(least, least + values - 1));
            let mut stored = Data::U8(Vec::new()).cast_to(dtype);
            with_values!(&mut stored, |values| *values = nearest(results.exact().map(clamped)));
            stored
        }
    }
}

fn nearest<T: Scalar>(values: impl Iterator<Item = Exact>) -> Vec<T> {
    values.map(T::nearest).collect()
}

/// The results, and what stands for a missing one in `dtype`. For integers that is `mark`, which
/// takes the place of NaN, unless it is out of range or a result itself.
pub fn with_gaps_marked(results: Array, dtype: Dtype, mark: Exact) -> (Array, Option<Exact>) {
    if dtype.kind() == Kind::Float {
        return (results, Some(Exact::Float(f64::NAN)));
    }
    let is_mark =
        |result: Exact| !result.is_nan() && Exact::Integer(nearest_integer(result)) == mark;
    if !results.data.has_nan() || !mark.fits(dtype) || results.exact().any(is_mark) {
        return (results, None);
    }
    let results = results.into_f64();
    let marked = |result: f64| if result.is_nan() { f64::nearest(mark) } else { result };
    let floats = Vec::from_iter(results.data.cast().into_iter().map(marked));
    (Array { data: floats.into(), ..results }, Some(dtype.nearest(mark)))
}

fn nearest_integer(value: Exact) -> i128 {
    value.whole().unwrap_or_else(|| f64::nearest(value).round_ties_even() as i128)
}

/// The least and the greatest of the finite values.
fn ends(data: &Data) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| {
        if value.is_finite() { [least.min(value), most.max(value)] } else { [least, most] }
    };
    let none = [f64::INFINITY, f64::NEG_INFINITY];
    with_values!(data, |values| {
        values.iter().map(|value| f64::nearest(value.exact())).fold(none, widen)
    })
}

/// Whether these `f32` results lie so close together that their rounding may matter. Equal ones, of
/// inputs whose `own` type is no finer, have nothing to lose.
pub fn is_coarse(results: &Data, own: Dtype) -> bool {
    let [least, most] = ends(results);
    let step = most.max(-least).max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON);
    (least < most || least == most && own != Dtype::F32) && step > TOLERANCE * (most - least)
}

/// Says what `stored`, in the file `name`, has lost of `results`.
pub fn notice_losses(name: &str, results: &Array, stored: &Data) {
    let is_float = stored.kind() == Kind::Float;
    let [least, most] = ends(&results.data);
    let (mut nan, mut out_of_range, mut moved) = (0, 0, None);
    for (result, kept) in results.exact().zip(stored.exact()) {
        let [from, to] = [result, kept].map(f64::nearest);
        let distance = match (result.whole(), kept.whole()) {
            (Some(from), Some(to)) => from.abs_diff(to) as f64,
            _ => (from - to).abs(),
        };
        let is_past_an_end = if is_float { distance.is_infinite() } else { distance > 0.5 };
        if from.is_nan() {
            nan += usize::from(!is_float);
        } else if is_past_an_end {
            out_of_range += 1;
        } else if distance > TOLERANCE * (most - least) {
            moved = moved.or(Some((result, kept)));
        }
    }
    let say = |what: String| {
        terminal::notice(format_args!("{name}: {} {what}; see --dtype", stored.dtype().name()));
    };
    if nan > 0 {
        say(format!("has no NaN, so 0 is written for {nan} of the results"));
    }
    if out_of_range > 0 {
        let end = if is_float { "infinity" } else { "its nearest end" };
        say(format!(
            "has too small a range, so {end} is written for {out_of_range} of the results"
        ));
    }
    if let Some((result, kept)) = moved {
        say(format!("is too coarse for results so close together, and rounds {result} to {kept}"));
    }
}
