//! How fast the driver copies one buffer to another, which tells one card from the next.

use crate::harness::{Case, Scale, copy, data, expect_equal};

pub fn cases(scale: Scale) -> Vec<Case> {
    let n = scale.of(1 << 24);
    let on_device = Case::new("copy/2^24", move |bench| {
        let words = data::words(n, 1);
        let (from, to) = (bench.gpu().upload(&words)?, bench.gpu().zeros(n)?);
        bench.gpu_time(
            |encoder| encoder.clear_buffer(to.buffer(), 0, None),
            |_, encoder| {
                copy(encoder, &from, &to);
                Ok(())
            },
            |gpu| expect_equal(&gpu.read(&to)?, &words),
        )
    });
    vec![on_device.bytes(8 * n)]
}
