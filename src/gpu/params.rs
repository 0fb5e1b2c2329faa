//! Buffers that carry one operation's parameters and tables.
//!
//! `Queue::write_buffer` lands before a whole submission, so a block is never rewritten while an
//! encoder or the GPU may still read it. A repeated call finds its block already written.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use wgpu::BufferUsages;

use super::context::{Shared, lock};
use crate::error::Result;

const SMALLEST_BLOCK: u64 = 4096;

#[derive(Clone)]
pub(super) struct Block {
    pub buffer: wgpu::Buffer,
    /// The block is in use for as long as a clone of this lives outside the pool.
    pub words: Arc<[u32]>,
}

/// Least recently used first.
#[derive(Default)]
pub(super) struct Blocks(Mutex<VecDeque<Block>>);

impl Blocks {
    pub(super) fn holding(&self, shared: &Shared, words: Vec<u32>) -> Result<Block> {
        let bytes = size_of_val(&words[..]) as u64;
        let mut blocks = lock(&self.0);
        let same = blocks.iter().rposition(|block| *block.words == *words);
        let block = match same.and_then(|index| blocks.remove(index)) {
            Some(block) => block,
            None => {
                let free = blocks.iter().position(|block| {
                    Arc::strong_count(&block.words) == 1 && block.buffer.size() >= bytes
                });
                let buffer = match free.and_then(|index| blocks.remove(index)) {
                    Some(block) => block.buffer,
                    None => {
                        let usage =
                            BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST;
                        shared.buffer(
                            "rankfold parameters",
                            bytes.next_power_of_two().max(SMALLEST_BLOCK),
                            usage,
                        )?
                    }
                };
                shared.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
                Block { buffer, words: words.into() }
            }
        };
        blocks.push_back(block.clone());
        Ok(block)
    }

    pub(super) fn bytes(&self) -> u64 {
        lock(&self.0).iter().map(|block| block.buffer.size()).sum()
    }

    pub(super) fn release(&self) {
        lock(&self.0).clear();
    }
}
