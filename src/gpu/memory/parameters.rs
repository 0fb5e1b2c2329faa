//! Buffers that carry one operation's parameters.
//!
//! `Queue::write_buffer` lands before a whole submission, so a buffer is never rewritten while an
//! encoder or the GPU may still read it. A repeated call finds its buffer already written.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::gpu::lock::lock;

const SMALLEST_BYTES: u64 = 4096;
/// How many buffers a call looks at for a free one. Looking at all would make many calls quadratic.
const MOST_PROBES: usize = 8;
/// A prepared call finds a buffer in so many frames that are under way at once.
const SPARES_A_CALL: usize = 4;
const MOST_SPARES_A_SIZE: usize = 128;

pub(crate) struct Parameters {
    pub buffer: wgpu::Buffer,
    /// The buffer is in use for as long as a clone of this lives.
    pub in_use: Arc<()>,
}

fn size_for(bytes: usize) -> u64 {
    (bytes as u64).next_power_of_two().max(SMALLEST_BYTES)
}

#[derive(Default)]
struct Buffers {
    by_contents: HashMap<Arc<[u32]>, Parameters>,
    /// The same contents by their size, those longest unlooked at first.
    turns: HashMap<u64, VecDeque<Arc<[u32]>>>,
    /// Buffers that have never been written, by their size.
    spares: BTreeMap<u64, Vec<wgpu::Buffer>>,
}

impl Buffers {
    fn take_free(&mut self, size: u64) -> Option<wgpu::Buffer> {
        let turns = self.turns.entry(size).or_default();
        for _ in 0..turns.len().min(MOST_PROBES) {
            let words = turns.pop_front()?;
            if Arc::strong_count(&self.by_contents.get(&words)?.in_use) == 1 {
                return self.by_contents.remove(&words).map(|held| held.buffer);
            }
            turns.push_back(words);
        }
        self.spares.range_mut(size..).find_map(|(_, spares)| spares.pop())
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
        let size = size_for(size_of_val(&words[..]));
        let buffer = all.take_free(size).map_or_else(|| allocate(size), Ok)?;
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        let (words, in_use): (Arc<[u32]>, _) = (words.into(), Arc::new(()));
        all.turns.entry(size).or_default().push_back(words.clone());
        all.by_contents
            .insert(words, Parameters { buffer: buffer.clone(), in_use: in_use.clone() });
        Ok(Parameters { buffer, in_use })
    }

    /// Sets buffers aside for a call with so many bytes of parameters.
    pub(super) fn reserve(
        &self,
        bytes: usize,
        allocate: impl Fn(u64) -> Result<wgpu::Buffer>,
    ) -> Result<()> {
        let (mut all, size) = (lock(&self.0), size_for(bytes));
        let spares = all.spares.entry(size).or_default();
        for _ in 0..SPARES_A_CALL.min(MOST_SPARES_A_SIZE - spares.len()) {
            spares.push(allocate(size)?);
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        let all = lock(&self.0);
        let written = all.by_contents.values().map(|held| &held.buffer);
        written.chain(all.spares.values().flatten()).map(wgpu::Buffer::size).sum()
    }

    pub(super) fn release(&self) {
        *lock(&self.0) = Buffers::default();
    }
}
