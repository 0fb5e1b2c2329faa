//! The shader clock of an NVIDIA card, which says whether a timing was taken at full speed.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Clock {
    monitor: Child,
    megahertz: Arc<AtomicU32>,
}

impl Clock {
    /// `None` where there is no `nvidia-smi`.
    pub fn watch() -> Option<Self> {
        let mut monitor = Command::new("nvidia-smi")
            .args(["--id=0", "--query-gpu=clocks.sm", "--loop-ms=250"])
            .arg("--format=csv,noheader,nounits")
            .stdout(Stdio::piped())
            .spawn()
            .ok()?;
        let readings = BufReader::new(monitor.stdout.take()?).lines();
        let megahertz = Arc::new(AtomicU32::new(0));
        let latest = Arc::clone(&megahertz);
        std::thread::spawn(move || {
            for reading in readings.map_while(Result::ok) {
                latest.store(reading.trim().parse().unwrap_or(0), Ordering::Relaxed);
            }
        });
        Some(Self { monitor, megahertz })
    }

    pub fn megahertz(&self) -> Option<u32> {
        Some(self.megahertz.load(Ordering::Relaxed)).filter(|&reading| reading > 0)
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        if self.monitor.kill().is_ok() {
            let _ = self.monitor.wait();
        }
    }
}
