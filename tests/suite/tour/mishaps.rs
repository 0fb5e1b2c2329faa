//! The tour with something going wrong on the way, natively and in a browser alike.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use rankfold::{Context, Error};

use super::{Call, STOPS, Way};

/// Polls `run` at most `polls` times, and tells whether it ended.
pub async fn ends_within<T>(
    run: &mut Pin<Box<impl Future<Output = Result<T, Error>> + ?Sized>>,
    mut polls: usize,
) -> bool {
    poll_fn(|context| {
        polls -= 1;
        match run.as_mut().poll(context) {
            Poll::Ready(outcome) => Poll::Ready(outcome.map(|_| true).unwrap()),
            Poll::Pending if polls == 0 => Poll::Ready(false),
            Poll::Pending => Poll::Pending,
        }
    })
    .await
}

/// Drops each operation at its first wait, then at its second, and so on until it ends.
pub async fn drop_futures(gpu: &Context, len: usize) {
    let mut dropped = 0;
    for stop in STOPS {
        let call = Call { gpu, way: Way::Async, len };
        for polls in (0..).map(|turn| 1 + turn + turn * turn / 8) {
            if ends_within(&mut (stop.run)(call), polls).await {
                break;
            }
            dropped += 1;
        }
    }
    assert!(dropped > 0);
}

/// Records every operation at each length, with the calls dealt out among `encoders`, which are
/// submitted last first. Other work runs before each.
pub async fn submit_late(gpu: &Context, encoders: usize, lengths: &[usize]) {
    let new = || gpu.device().create_command_encoder(&Default::default());
    let encoders: Vec<_> = (0..encoders).map(|_| RefCell::new(new())).collect();
    let mut ways = encoders.iter().map(Way::Deferred).cycle();
    let mut runs = Vec::new();
    for stop in STOPS {
        for (&len, way) in lengths.iter().zip(&mut ways) {
            let mut run = (stop.run)(Call { gpu, way, len });
            assert!(!ends_within(&mut run, 1).await);
            runs.push(run);
        }
    }
    for (turn, encoder) in encoders.iter().enumerate().rev() {
        for stop in STOPS {
            (stop.run)(Call { gpu, way: Way::Recorded, len: 20 + turn }).await.unwrap();
        }
        gpu.release_memory();
        gpu.queue().submit([encoder.replace(new()).finish()]);
    }
    for run in runs {
        run.await.unwrap();
    }
}

/// Every operation on `gpu`, whose device is gone, says so.
pub async fn assert_lost(gpu: &Context) {
    for way in super::WAYS {
        for stop in STOPS {
            let outcome = (stop.run)(Call { gpu, way, len: 18_000 }).await;
            assert_eq!(outcome, Err(Error::DeviceLost), "{} {way:?}", stop.name);
        }
    }
}
