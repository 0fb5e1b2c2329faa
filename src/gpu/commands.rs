//! Dispatches that are ready for an encoder, which they can no longer leave half written.

use std::sync::Arc;

use super::context::Context;
use super::lock::lock;
use crate::shader::{Kernel, MAX_GRID_SIDE};

pub(crate) enum Grid {
    /// So many workgroups. More than a side holds are folded, so that a few at the end are spare.
    Direct(usize),
    /// As many as the start of this buffer says.
    Indirect(wgpu::Buffer),
}

impl Grid {
    pub(crate) fn sides(groups: usize) -> [u32; 2] {
        let rows = groups.div_ceil(MAX_GRID_SIDE).max(1);
        [groups.div_ceil(rows) as u32, rows as u32]
    }
}

pub(crate) struct Command {
    /// `None` for a caller's own.
    pub kernel: Option<Kernel>,
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group: wgpu::BindGroup,
    pub params_offset: Option<u32>,
    pub grid: Grid,
}

impl Command {
    fn encode(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, self.params_offset.as_slice());
        match &self.grid {
            &Grid::Direct(groups) => {
                let [columns, rows] = Grid::sides(groups);
                pass.dispatch_workgroups(columns, rows, 1);
            }
            Grid::Indirect(sides) => pass.dispatch_workgroups_indirect(sides, 0),
        }
    }
}

#[derive(Default)]
pub(crate) struct Commands {
    pub list: Vec<Command>,
    /// What keeps their parameters from being overwritten.
    pub in_use: Vec<Arc<()>>,
}

impl Commands {
    pub(crate) fn then(mut self, later: Self) -> Self {
        self.list.extend(later.list);
        self.in_use.extend(later.in_use);
        self
    }

    /// Adds them as one compute pass.
    pub(crate) fn encode(self, gpu: &Context, encoder: &mut wgpu::CommandEncoder) {
        let Self { list, in_use } = self;
        if list.is_empty() {
            return;
        }
        if let Some(timeline) = &mut *lock(&gpu.shared.timeline) {
            for command in list {
                command.encode(&mut timeline.timed_pass(encoder, command.kernel));
            }
        } else {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("rankfold"), timestamp_writes: None };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            list.iter().for_each(|command| command.encode(&mut pass));
        }
        // Dropping an encoder that was never submitted drops this closure, which frees the parameters too.
        encoder.on_submitted_work_done(move || drop(in_use));
    }
}
