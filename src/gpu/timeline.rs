//! The GPU time of each dispatch, for the benchmark's profile.

use super::Context;
use super::context::lock;
use crate::error::{Error, Result};
use crate::shader::Kernel;

const MAX_DISPATCHES: u32 = 1024;

pub(super) struct Timeline {
    queries: wgpu::QuerySet,
    kernels: Vec<Kernel>,
}

impl Timeline {
    pub(super) fn timed_pass<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        kernel: Kernel,
    ) -> wgpu::ComputePass<'a> {
        let index = self.kernels.len() as u32;
        let timestamp_writes = (index < MAX_DISPATCHES).then(|| {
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

impl Context {
    /// Runs what `record` records with a pass for each dispatch, and gives each one's milliseconds.
    pub(crate) async fn time_dispatches(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<Vec<(String, f64)>> {
        if !self.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Refused { message: "this device has no timestamps".into() });
        }
        let count = 2 * MAX_DISPATCHES;
        let queries = self.device().create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count,
        });
        let mut encoder = self.device().create_command_encoder(&Default::default());
        *lock(&self.shared.timeline) =
            Some(Timeline { queries: queries.clone(), kernels: Vec::new() });
        let recorded = record(&mut encoder);
        let kernels =
            lock(&self.shared.timeline).take().map(|timeline| timeline.kernels).unwrap_or_default();
        recorded?;

        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.shared.buffer("rankfold timestamps", 8 * u64::from(count), usage)?;
        encoder.resolve_query_set(&queries, 0..2 * kernels.len() as u32, &resolved, 0);
        self.queue().submit([encoder.finish()]);
        let ticks =
            self.read_async(&super::GpuArray::<u64>::owning(resolved, 2 * kernels.len())).await?;
        let tick_ms = f64::from(self.queue().get_timestamp_period()) / 1e6;
        let timed = kernels.iter().zip(ticks.chunks(2));
        Ok(timed
            .map(|(kernel, ticks)| {
                (format!("{kernel:?}"), ticks[1].saturating_sub(ticks[0]) as f64 * tick_ms)
            })
            .collect())
    }
}
