//! Standard error: notices, and the progress of long work where it is a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Once};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// One line. Unlike `eprintln!`, it survives a closed pipe.
pub fn notice(message: std::fmt::Arguments) {
    BAR.suspend(|| drop(writeln!(io::stderr(), "rankfold: {message}")));
}

/// The first few items, for a message.
pub fn list(items: impl Iterator<Item = String>) -> String {
    const MOST: usize = 30;
    let mut parts = Vec::from_iter(items.take(MOST + 1));
    if let Some(last) = parts.get_mut(MOST) {
        *last = "...".into();
    }
    parts.join(", ")
}

/// Names the work under way, whose length is not yet known.
pub fn show_activity(activity: &'static str) {
    static REVEAL: Once = Once::new();
    set_template("{spinner} {msg} {elapsed}");
    BAR.unset_length();
    BAR.set_message(activity);
    if io::stderr().is_terminal() {
        REVEAL.call_once(|| {
            let reveal = || {
                thread::sleep(PATIENCE);
                BAR.set_draw_target(ProgressDrawTarget::stderr());
                BAR.enable_steady_tick(Duration::from_millis(100));
            };
            drop(thread::Builder::new().spawn(reveal));
        });
    }
}

pub fn show_progress(done: usize, total: usize) {
    if BAR.length().is_none() {
        set_template("{spinner} {msg} {elapsed} {wide_bar} {percent}%");
    }
    BAR.set_length(total as u64);
    BAR.set_position(done as u64);
}

/// For good, so that nothing is drawn among printed results.
pub fn end_progress() {
    BAR.finish_and_clear();
}

fn set_template(template: &str) {
    BAR.set_style(ProgressStyle::with_template(template).expect("a valid template"));
}
