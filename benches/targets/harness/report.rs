//! Prints and saves each result as it comes, so that a run that is cut off leaves its figures.

use std::time::Instant;

use rankfold::wgpu::AdapterInfo;

use super::peers::Answer;
use super::row::{ALLOWED_PERCENT, Row, Timing, is_too_slow};
use super::{Case, Options, Outcome, json};

pub struct Report<'a> {
    options: &'a Options,
    adapter: AdapterInfo,
    name_width: usize,
    started: Instant,
    rows: Vec<Row>,
}

impl<'a> Report<'a> {
    pub fn start(options: &'a Options, adapter: AdapterInfo, cases: &[Case]) -> Outcome<Self> {
        let name_width = cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
        println!("{} ({}, {})", adapter.name, adapter.backend, adapter.driver_info);
        println!("Peers are in ms (our speed over theirs).");
        println!("at s {:name_width$}        ms timer first ms  MHz", "case");
        let report =
            Self { options, adapter, name_width, started: Instant::now(), rows: Vec::new() };
        report.save(false)?;
        Ok(report)
    }

    pub fn add_case(&mut self, case: &Case, timings: Vec<Result<Timing, String>>) -> Outcome {
        let row = Row { name: case.name.clone(), bytes: case.bytes, timings, peers: Vec::new() };
        for timing in &row.timings {
            match timing {
                Ok(timing) => self.print_timing(&row, timing),
                Err(why) => self.print(&row, &format!("FAILED: {why}")),
            }
        }
        self.rows.push(row);
        self.save(false)
    }

    pub fn add_peer(&mut self, row: usize, answer: Answer) -> Outcome {
        let remark = match &answer.ms {
            Ok(ms) => {
                let timings = self.rows[row].timings.iter().flatten();
                let ratios = timings.map(|timing| format!(" ({:.2}x)", ms / timing.ms));
                format!("{ms:9.3} {}{}", answer.name, String::from_iter(ratios))
            }
            Err(why) => format!("{:>9} {}: {why}", "-", answer.name),
        };
        self.print(&self.rows[row], &remark);
        self.rows[row].peers.push(answer);
        self.save(false)
    }

    /// Sums up. Returns whether every case gave the right result.
    pub fn finish(self) -> Outcome<bool> {
        self.save(true)?;
        let answers = self.rows.iter().flat_map(|row| &row.peers);
        let unanswered = answers.filter(|answer| answer.ms.is_err()).count();
        if unanswered > 0 {
            println!("Times that peers did not give: {unanswered}");
        }
        if !self.options.no_peers {
            self.print_verdict();
        }
        let failed = self.rows.iter().filter(|row| row.timings.iter().any(Result::is_err));
        Ok(failed.inspect(|row| println!("FAILED: {}", row.name)).count() == 0)
    }

    fn print(&self, row: &Row, remark: &str) {
        let seconds = self.started.elapsed().as_secs();
        println!("{seconds:4} {:width$} {}", row.name, remark.trim_end(), width = self.name_width);
    }

    fn print_timing(&self, row: &Row, timing: &Timing) {
        let rate = row.gigabytes_a_second(timing).map(|rate| format!("{rate:.1} GB/s"));
        let release = timing.release.as_ref().map(|release| match release {
            Ok(release) => {
                let mark = if is_too_slow(release.our_speed) { " SLOWER" } else { "" };
                format!("release {:.3} ({:.3}x){mark}", release.ms, release.our_speed)
            }
            Err(why) => format!("release: {why}"),
        });
        let knobs = Some(timing.knobs.clone()).filter(|knobs| !knobs.is_empty());
        let remarks = Vec::from_iter([release, rate, knobs].into_iter().flatten()).join("; ");
        let clock = timing.megahertz.map_or("-".into(), |clock| clock.to_string());
        let (ms, timer, first) = (timing.ms, timing.timer.name(), timing.first_call_ms);
        self.print(row, &format!("{ms:9.3} {timer:5} {first:8.0} {clock:>4}  {remarks}"));

        for (kernel, ms) in &timing.kernels {
            println!("    {ms:9.3} {kernel}");
        }
        for (kernel, ms) in timing.release.iter().flatten().flat_map(|release| &release.kernels) {
            println!("    {ms:9.3} release: {kernel}");
        }
    }

    /// Names the cases that are too much slower than in the release, the worst first.
    fn print_verdict(&self) {
        let mut speeds = Vec::new();
        for row in &self.rows {
            for timing in row.timings.iter().flatten() {
                let name = format!("{} {}", row.name, timing.knobs).trim_end().to_owned();
                speeds
                    .extend(timing.release.iter().flatten().next().map(|it| (it.our_speed, name)));
            }
        }
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let all: usize = self.rows.iter().map(|row| row.timings.len()).sum();
        println!("Timed beside the release: {} of {all}", speeds.len());
        let Some((worst, name)) = speeds.first() else { return };
        println!("Worst: {name}, at {:.3} times the release's time", 1.0 / worst);
        speeds.retain(|&(speed, _)| is_too_slow(speed));
        println!("More than {ALLOWED_PERCENT}% slower than the release: {}", speeds.len());
        speeds.iter().for_each(|(speed, name)| println!("    {:.3} {name}", 1.0 / speed));
    }

    fn save(&self, complete: bool) -> Outcome {
        let Some(path) = &self.options.json else { return Ok(()) };
        let document = json::document(&self.adapter, self.options.shrink, complete, &self.rows);
        std::fs::write(path, document)
            .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
    }
}
