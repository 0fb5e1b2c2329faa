//! Buffers that carry one operation's parameters.
//!
//! `Queue::write_buffer` lands before a whole submission, so a buffer is never rewritten while an
//! encoder or the GPU may still read it. A repeated call finds its buffer already written.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::gpu::lock::lock;

const SMALLEST_BYTES: u64 = 4096;

#[derive(Clone)]
pub(crate) struct Parameters {
    pub buffer: wgpu::Buffer,
    /// The buffer is in use for as long as a clone of this lives outside the pool.
    pub words: Arc<[u32]>,
}

/// Least recently used first.
#[derive(Default)]
pub(super) struct ParameterPool(Mutex<VecDeque<Parameters>>);

impl ParameterPool {
    pub(super) fn holding(
        &self,
        queue: &wgpu::Queue,
        words: Vec<u32>,
        allocate: impl FnOnce(u64) -> Result<wgpu::Buffer>,
    ) -> Result<Parameters> {
        let bytes = size_of_val(&words[..]) as u64;
        let mut all = lock(&self.0);
        let same = all.iter().rposition(|held| *held.words == *words);
        let parameters = match same.and_then(|index| all.remove(index)) {
            Some(parameters) => parameters,
            None => {
                let is_free = |held: &Parameters| Arc::strong_count(&held.words) == 1;
                let free = all.iter().position(|held| is_free(held) && held.buffer.size() >= bytes);
                let buffer = match free.and_then(|index| all.remove(index)) {
                    Some(held) => held.buffer,
                    None => allocate(bytes.next_power_of_two().max(SMALLEST_BYTES))?,
                };
                queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
                Parameters { buffer, words: words.into() }
            }
        };
        all.push_back(parameters.clone());
        Ok(parameters)
    }

    pub(super) fn bytes(&self) -> u64 {
        lock(&self.0).iter().map(|held| held.buffer.size()).sum()
    }

    pub(super) fn release(&self) {
        lock(&self.0).clear();
    }
}
