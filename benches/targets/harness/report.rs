//! The results, as a table and as JSON.

use rankfold::wgpu::AdapterInfo;
use serde_json::{Value, json};

use super::bench::Timing;
use super::case::{Case, Target};
use super::peers::Answer;

/// Everything measured for one case.
pub struct Row {
    name: String,
    targets: Vec<Target>,
    bytes: Option<usize>,
    /// One for each variant.
    timings: Vec<Result<Timing, String>>,
    pub peers: Vec<Answer>,
}

impl Row {
    pub fn new(case: &Case, timings: Vec<Result<Timing, String>>) -> Self {
        Self {
            name: case.name.clone(),
            targets: case.targets.clone(),
            bytes: case.bytes,
            timings,
            peers: Vec::new(),
        }
    }

    pub fn is_right(&self) -> bool {
        self.timings.iter().all(Result::is_ok)
    }

    fn rate(&self, timing: &Timing) -> Option<f64> {
        self.bytes.map(|bytes| bytes as f64 / timing.ms / 1e6)
    }

    /// The goal, what it is measured in, and what was reached unless the peer gave no time.
    fn progress(&self, target: Target, timing: &Timing) -> (f64, String, Option<f64>) {
        match target {
            Target::Rate(goal) => (goal, " GB/s".into(), self.rate(timing)),
            Target::Ratio(goal, name) => {
                let peer = self.peers.iter().find(|peer| peer.name == name);
                let ms = peer.and_then(|peer| peer.ms.as_ref().ok());
                (goal, format!("x {name}"), ms.map(|ms| ms / timing.ms))
            }
        }
    }

    fn remarks(&self, timing: &Timing) -> Vec<String> {
        let rate = self.rate(timing).map(|rate| format!("{rate:.1} GB/s"));
        let peers = self.peers.iter().map(|peer| match peer.ms {
            Ok(ms) => format!("{} {ms:.3} ({:.2}x)", peer.name, ms / timing.ms),
            Err(_) => format!("{} -", peer.name),
        });
        let targets = self.targets.iter().filter_map(|&target| {
            let (goal, unit, reached) = self.progress(target, timing);
            let verdict = if reached? >= goal { "met" } else { "MISSED" };
            Some(format!("{goal}{unit} {verdict}"))
        });
        let knobs = Some(timing.knobs.clone()).filter(|knobs| !knobs.is_empty());
        rate.into_iter().chain(peers).chain(targets).chain(knobs).collect()
    }

    fn json(&self, timing: &Result<Timing, String>) -> Value {
        let timing = match timing {
            Ok(timing) => timing,
            Err(why) => return json!({"case": self.name, "error": why}),
        };
        let peers = self.peers.iter().map(|peer| match &peer.ms {
            Ok(ms) => json!({"name": peer.name, "ms": ms, "ratio": ms / timing.ms}),
            Err(why) => json!({"name": peer.name, "error": why}),
        });
        let targets = self.targets.iter().map(|&target| {
            let (goal, unit, reached) = self.progress(target, timing);
            let met = reached.map(|reached| reached >= goal);
            json!({"goal": goal, "unit": unit.trim(), "reached": reached, "met": met})
        });
        let kernels = timing.kernels.iter().map(|(name, ms)| json!({"name": name, "ms": ms}));
        json!({
            "case": self.name,
            "knobs": timing.knobs,
            "timer": timing.timer,
            "ms": timing.ms,
            "first_call_ms": timing.first_call_ms,
            "clock_mhz": timing.megahertz,
            "gb_per_s": self.rate(timing),
            "peers": Value::from_iter(peers),
            "targets": Value::from_iter(targets),
            "kernels": Value::from_iter(kernels),
        })
    }
}

pub fn print(adapter: &AdapterInfo, rows: &[Row]) {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    println!("{} ({}, {})", adapter.name, adapter.backend, adapter.driver_info);
    println!(
        "{:width$}        ms timer first ms  MHz  peers in ms (our speed over theirs); targets",
        "case"
    );
    for row in rows {
        for timing in &row.timings {
            print!("{:width$} ", row.name);
            match timing {
                Ok(timing) => print_timing(timing, &row.remarks(timing)),
                Err(why) => println!("FAILED: {why}"),
            }
        }
    }
    let mut absent: Vec<_> = rows
        .iter()
        .flat_map(|row| &row.peers)
        .filter_map(|peer| Some(format!("no time from {}: {}", peer.name, peer.ms.as_ref().err()?)))
        .collect();
    absent.sort();
    absent.dedup();
    absent.iter().for_each(|line| println!("{line}"));
}

fn print_timing(timing: &Timing, remarks: &[String]) {
    let clock = timing.megahertz.map_or("-".into(), |clock| clock.to_string());
    println!(
        "{:9.3} {:5} {:8.0} {clock:>4}  {}",
        timing.ms,
        timing.timer,
        timing.first_call_ms,
        remarks.join("; ")
    );
    for (kernel, ms) in &timing.kernels {
        println!("    {ms:9.3} {kernel}");
    }
}

pub fn json(adapter: &AdapterInfo, shrink: u32, rows: &[Row]) -> Value {
    let results = rows.iter().flat_map(|row| row.timings.iter().map(|timing| row.json(timing)));
    json!({
        "adapter": adapter.name,
        "backend": adapter.backend.to_str(),
        "driver": adapter.driver_info,
        "shrink": shrink,
        "results": Value::from_iter(results),
    })
}
