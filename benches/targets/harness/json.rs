//! The results as JSON: a line for each case, with no member that has nothing to say.

use rankfold::wgpu::AdapterInfo;
use serde_json::{Value, json};

use super::bench::Kernels;
use super::row::{Row, Timing};

/// `complete` is false until the run has ended.
pub fn document(adapter: &AdapterInfo, shrink: u32, complete: bool, rows: &[Row]) -> String {
    let run = json!({
        "adapter": adapter.name,
        "backend": adapter.backend.to_str(),
        "driver": adapter.driver_info,
        "shrink": shrink,
        "complete": complete,
    });
    let results = rows.iter().flat_map(|row| {
        row.timings.iter().map(|timing| match timing {
            Ok(timing) => result(row, timing).to_string(),
            Err(why) => json!({"case": row.name, "error": why}).to_string(),
        })
    });
    let (run, results) = (run.to_string(), results.collect::<Vec<_>>().join(",\n"));
    format!("{},\"results\":[\n{results}\n]}}\n", run.trim_end_matches('}'))
}

fn result(row: &Row, timing: &Timing) -> Value {
    let release = timing.release.iter().map(|release| {
        peer("release", release.as_ref().map(|release| (release.ms, release.our_speed)))
    });
    let others =
        row.peers.iter().map(|it| peer(it.name, it.ms.as_ref().map(|&ms| (ms, ms / timing.ms))));
    let mut result = json!({
        "case": row.name,
        "knobs": timing.knobs,
        "timer": timing.timer.name(),
        "ms": rounded(timing.ms),
        "first_call_ms": rounded(timing.first_call_ms),
        "clock_mhz": timing.megahertz,
        "gb_per_s": row.gigabytes_a_second(timing).map(rounded),
        "peers": Value::from_iter(release.chain(others)),
        "kernels": kernels(&timing.kernels),
        "release_kernels": timing.release.iter().flatten().next().map(|it| kernels(&it.kernels)),
    });
    let nothing = [Value::Null, json!(""), json!([])];
    result.as_object_mut().expect("it is an object").retain(|_, member| !nothing.contains(member));
    result
}

fn peer(name: &str, ms_and_ratio: Result<(f64, f64), &String>) -> Value {
    match ms_and_ratio {
        Ok((ms, ratio)) => json!({"name": name, "ms": rounded(ms), "ratio": rounded(ratio)}),
        Err(why) => json!({"name": name, "error": why}),
    }
}

fn kernels(kernels: &Kernels) -> Value {
    kernels.iter().map(|(name, ms)| json!({"name": name, "ms": rounded(*ms)})).collect()
}

/// To four significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().expect("a printed float parses")
}
