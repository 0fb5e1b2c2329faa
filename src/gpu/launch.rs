//! Gives a dispatch its buffers, its parameters and its bind group.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::array::RawArray;
use super::pipelines::Pipeline;
use crate::error::{Error, IN_A_BINDING, Result};
use crate::plan::{Region, Slice, Storage};

/// A multiple of every device's offset alignment, for uniform and storage bindings alike.
const SLOT_BYTES: u64 = 256;
const MAX_GRID_SIDE: usize = 65_535;
/// How far back a launch looks for one whose bind group it can share.
const LAUNCHES_COMPARED: usize = 12;

/// The bytes bound for one array.
#[derive(Clone, Copy, PartialEq)]
struct Span<'a> {
    buffer: &'a wgpu::Buffer,
    offset: u64,
    size: u64,
}

/// Where the regions of one plan lie.
pub(super) struct Places<'a> {
    pub limits: &'a wgpu::Limits,
    pub arguments: &'a [&'a RawArray],
    pub scratch: &'a [wgpu::Buffer],
    pub placeholders: [wgpu::Buffer; 2],
    pub witness: Option<&'a wgpu::Buffer>,
}

impl Places<'_> {
    /// Also gives the elements between the span's offset, which is aligned, and the region's start.
    fn span(&self, region: Region, binding: usize, writable: bool) -> Result<(Span<'_>, u32)> {
        let (buffer, base) = match region.storage {
            _ if region.len() == 0 => {
                let buffer = &self.placeholders[usize::from(writable)];
                return Ok((
                    Span { buffer, offset: binding as u64 * SLOT_BYTES, size: SLOT_BYTES },
                    0,
                ));
            }
            Storage::Argument(at) => (&self.arguments[at].buffer, self.arguments[at].offset),
            Storage::Scratch(at) => (&self.scratch[at], 0),
        };
        let start = base + region.start_byte as u64;
        let lead = start % u64::from(self.limits.min_storage_buffer_offset_alignment).max(16);
        let needed = (lead + region.bytes() as u64).next_multiple_of(4);
        let (offset, limit) = (start - lead, self.limits.max_storage_buffer_binding_size);
        if needed > limit {
            let what = format!(
                "{IN_A_BINDING}, the size in bytes of an array and the {lead} that align it"
            );
            return Err(Error::TooLarge { what, actual: needed, limit });
        }
        // Whole vectors where the buffer has them, for kernels that load four words at once.
        let size = needed.next_multiple_of(16).min((buffer.size() - offset).min(limit) & !3);
        Ok((Span { buffer, offset, size }, lead as u32 / region.element_bytes as u32))
    }
}

/// One dispatch, with its arrays found and its parameters written.
pub(super) struct Launch<'a> {
    pub slice: Slice<'a>,
    pipeline: Arc<Pipeline>,
    spans: Vec<Span<'a>>,
    params_offset: u32,
    params_size: u64,
}

impl<'a> Launch<'a> {
    /// Appends its parameters to `words`.
    pub(super) fn new(
        places: &'a Places<'a>,
        slice: Slice<'a>,
        pipeline: Arc<Pipeline>,
        words: &mut Vec<u32>,
    ) -> Result<Self> {
        let interface = &pipeline.interface;
        let regions =
            slice.dispatch.regions(interface)?.into_iter().zip(&interface.arrays).enumerate();
        let spans = regions.map(|(at, (region, array))| places.span(region, at, array.writable));
        let (mut spans, leads): (Vec<_>, Vec<_>) = spans.collect::<Result<_>>()?;
        spans.extend(places.witness.map(|buffer| Span { buffer, offset: 0, size: buffer.size() }));

        let offset = 4 * words.len();
        slice.dispatch.write_params(interface, &leads, &slice, words)?;
        words.resize(words.len().next_multiple_of(SLOT_BYTES as usize / 4), 0);
        let params_offset =
            offset.try_into().map_err(|_| Error::internal("the parameters pass 4 GiB"))?;
        let params_size = (4 * words.len() - offset) as u64;
        Ok(Self { slice, pipeline, spans, params_offset, params_size })
    }

    /// Launches that differ only in their parameters share a bind group, which is slow to make.
    pub(super) fn bind_groups(
        launches: &[Self],
        device: &wgpu::Device,
        params: &wgpu::Buffer,
    ) -> Vec<wgpu::BindGroup> {
        let mut groups: Vec<wgpu::BindGroup> = Vec::with_capacity(launches.len());
        for (at, launch) in launches.iter().enumerate() {
            let alike = (at.saturating_sub(LAUNCHES_COMPARED)..at).find(|&earlier| {
                let earlier = &launches[earlier];
                Arc::ptr_eq(&earlier.pipeline, &launch.pipeline) && earlier.spans == launch.spans
            });
            groups.push(match alike {
                Some(earlier) => groups[earlier].clone(),
                None => launch.bind_group(device, params),
            });
        }
        groups
    }

    fn bind_group(&self, device: &wgpu::Device, params: &wgpu::Buffer) -> wgpu::BindGroup {
        let params = Span { buffer: params, offset: 0, size: self.params_size };
        let entry = |(binding, &Span { buffer, offset, size })| {
            let range = wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(size) };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
        };
        let entries: Vec<_> =
            (0..).zip([&params].into_iter().chain(&self.spans)).map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.layout,
            entries: &entries,
        })
    }

    pub(super) fn encode(&self, pass: &mut wgpu::ComputePass<'_>, bind_group: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline.pipeline);
        pass.set_bind_group(0, bind_group, &[self.params_offset]);
        let groups = self.slice.groups.len();
        let rows = groups.div_ceil(MAX_GRID_SIDE);
        pass.dispatch_workgroups(groups.div_ceil(rows) as u32, rows as u32, 1);
    }
}
