//! Proof that submissions ran to their end. Metal reports success for one that the system cut short.
//!
//! The last command of each upload writes a new number into a slot of a small buffer, and that of each
//! submission of kernels adds one to the latest. Each download brings the slots back behind its data,
//! to be checked before that is used.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::error::Result;
use crate::gpu::memory::TRAILER_BYTES;
use crate::gpu::{Context, RawArray};

#[derive(Default)]
pub(super) struct Receipts {
    pub slots: Option<wgpu::Buffer>,
    /// What the slots must hold, for the submissions since the last download.
    pub expected: Vec<u32>,
}

impl Receipts {
    /// Whether only a download may follow.
    pub(super) fn is_full(&self) -> bool {
        self.expected.len() >= TRAILER_BYTES / 4
    }

    /// The next submission's slot, and the number that it must write there.
    pub(super) fn issue(&mut self, gpu: &Context) -> Result<(RawArray, u32)> {
        static ISSUED: AtomicU32 = AtomicU32::new(1);
        // Scrambled, so that whatever the buffer held before is unlikely to pass for it.
        let number = ISSUED.fetch_add(1, Relaxed).wrapping_mul(0x9e37_79b1);
        let (buffer, offset) = (self.slots(gpu)?, size_of_val(&self.expected[..]) as u64);
        self.expected.push(number);
        Ok((RawArray { buffer, offset, bytes: 4 }, number))
    }

    /// Issues a receipt for the writes that are queued, and queues its own behind them.
    pub(super) fn write(&mut self, gpu: &Context) -> Result<()> {
        self.issue(gpu).map(|(slot, number)| slot.write(gpu.queue(), &number.to_le_bytes()))
    }

    /// The slot that the next submission must add one to. A number of its own would change the
    /// parameters of every band, and writing those costs 3% of a call.
    pub(super) fn countersign(&mut self, gpu: &Context) -> Result<RawArray> {
        let due = self.due(gpu)?;
        self.expected.last_mut().into_iter().for_each(|latest| *latest = latest.wrapping_add(1));
        Ok(RawArray { offset: due.bytes - 4, bytes: 4, ..due })
    }

    /// The slots for a download to bring. It needs one, to tell its staging's new contents from the old.
    pub(super) fn due(&mut self, gpu: &Context) -> Result<RawArray> {
        if self.expected.is_empty() {
            self.write(gpu)?;
        }
        let bytes = size_of_val(&self.expected[..]) as u64;
        Ok(RawArray { buffer: self.slots(gpu)?, offset: 0, bytes })
    }

    fn slots(&mut self, gpu: &Context) -> Result<wgpu::Buffer> {
        let slots = self.slots.take().map_or_else(|| gpu.shared.memory.lease_receipts(), Ok)?;
        Ok(self.slots.insert(slots).clone())
    }
}
