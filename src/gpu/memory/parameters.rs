//! Buffers that carry one operation's parameters.
//!
//! `Queue::write_buffer` lands before a whole submission, so a buffer is never rewritten while an
//! encoder or the GPU may still read it. A repeated call finds its buffer already written.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::gpu::lock::lock;

const SMALLEST_BYTES: u64 = 4096;
/// How many buffers a call looks at for a free one. Looking at all would make many calls quadratic.
const MOST_PROBES: usize = 8;

pub(crate) struct Parameters {
    pub buffer: wgpu::Buffer,
    /// The buffer is in use for as long as a clone of this lives.
    pub in_use: Arc<()>,
}

#[derive(Default)]
struct Buffers {
    by_contents: HashMap<Arc<[u32]>, Parameters>,
    /// The same contents, those longest unlooked at first.
    turns: VecDeque<Arc<[u32]>>,
}

impl Buffers {
    fn take_free(&mut self, bytes: u64) -> Option<wgpu::Buffer> {
        for _ in 0..self.turns.len().min(MOST_PROBES) {
            let words = self.turns.pop_front()?;
            let held = self.by_contents.get(&words)?;
            if Arc::strong_count(&held.in_use) > 1 {
                self.turns.push_back(words);
            } else if let Some(held) =
                self.by_contents.remove(&words).filter(|held| held.buffer.size() >= bytes)
            {
                return Some(held.buffer);
            }
        }
        None
    }
}

#[derive(Default)]
pub(super) struct ParameterPool(Mutex<Buffers>);

impl ParameterPool {
    pub(super) fn holding(
        &self,
        queue: &wgpu::Queue,
        words: Vec<u32>,
        allocate: impl FnOnce(u64) -> Result<wgpu::Buffer>,
    ) -> Result<Parameters> {
        let mut all = lock(&self.0);
        if let Some(Parameters { buffer, in_use }) = all.by_contents.get(&words[..]) {
            return Ok(Parameters { buffer: buffer.clone(), in_use: in_use.clone() });
        }
        let bytes = size_of_val(&words[..]) as u64;
        let new = || allocate(bytes.next_power_of_two().max(SMALLEST_BYTES));
        let (buffer, in_use) = (all.take_free(bytes).map_or_else(new, Ok)?, Arc::new(()));
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        let words: Arc<[u32]> = words.into();
        all.turns.push_back(words.clone());
        all.by_contents
            .insert(words, Parameters { buffer: buffer.clone(), in_use: in_use.clone() });
        Ok(Parameters { buffer, in_use })
    }

    pub(super) fn bytes(&self) -> u64 {
        lock(&self.0).by_contents.values().map(|held| held.buffer.size()).sum()
    }

    pub(super) fn release(&self) {
        *lock(&self.0) = Buffers::default();
    }
}
