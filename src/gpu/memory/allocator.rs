//! Creates buffers, and counts them.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wgpu::BufferUsages;

use crate::error::{Error, IN_A_BUFFER, Result};
use crate::gpu::lock::lock;
use crate::gpu::{faults, versions};
use crate::plan::allocation_size;

pub(super) struct Allocator {
    device: wgpu::Device,
    max_buffer_size: u64,
    pub created: AtomicU64,
    /// The values of `created` at which tests make an allocation fail.
    pub failing: Mutex<Range<u64>>,
    /// The size above which they make that of an array fail.
    pub largest_granted: AtomicU64,
}

impl Allocator {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            max_buffer_size: device.limits().max_buffer_size & !15,
            created: AtomicU64::new(0),
            failing: Mutex::default(),
            largest_granted: AtomicU64::new(u64::MAX),
        }
    }

    pub(super) fn buffer(
        &self,
        label: &str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        if size > self.max_buffer_size {
            let what = IN_A_BUFFER.into();
            return Err(Error::TooLarge { what, actual: size, limit: self.max_buffer_size });
        }
        let fails = lock(&self.failing).contains(&self.created.fetch_add(1, Relaxed))
            || (usage.contains(BufferUsages::STORAGE) && size > self.largest_granted.load(Relaxed));
        let usage = match fails {
            false => usage,
            // When a browser fails, it hands out an invalid buffer and says so later.
            true if cfg!(target_family = "wasm") => BufferUsages::empty(),
            true => return Err(Error::OutOfMemory),
        };
        // A browser would throw if it failed to allocate a mapped buffer.
        let mapped_at_creation =
            usage.contains(BufferUsages::MAP_WRITE) && cfg!(not(target_family = "wasm"));
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        faults::catch(&self.device, || {
            Ok(versions::detached(&self.device).create_buffer(&descriptor))
        })
    }

    /// [`allocation_size`], unless only the rounding would pass the device's limit.
    pub(super) fn rounded(&self, bytes: u64) -> u64 {
        if bytes > self.max_buffer_size {
            bytes
        } else {
            allocation_size(bytes).min(self.max_buffer_size)
        }
    }
}
