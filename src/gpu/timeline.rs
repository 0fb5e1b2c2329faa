//! The GPU time of each dispatch, for the benchmark's profile.

use crate::shader::Kernel;

const MAX_DISPATCHES: u32 = 1024;

pub(crate) struct Timeline {
    queries: wgpu::QuerySet,
    kernels: Vec<Kernel>,
}

impl Timeline {
    pub(crate) const BYTES: u64 = 2 * 8 * MAX_DISPATCHES as u64;

    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MAX_DISPATCHES);
        let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        Self { queries, kernels: Vec::new() }
    }

    /// Writes two ticks to `ticks` for each kernel that it returns.
    pub(crate) fn resolve(
        self,
        encoder: &mut wgpu::CommandEncoder,
        ticks: &wgpu::Buffer,
    ) -> Vec<Kernel> {
        encoder.resolve_query_set(&self.queries, 0..2 * self.kernels.len() as u32, ticks, 0);
        self.kernels
    }

    pub(super) fn timed_pass<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        kernel: Option<Kernel>,
    ) -> wgpu::ComputePass<'a> {
        let index = self.kernels.len() as u32;
        let timestamp_writes = kernel.filter(|_| index < MAX_DISPATCHES).map(|kernel| {
            self.kernels.push(kernel);
            wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            }
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }
}
