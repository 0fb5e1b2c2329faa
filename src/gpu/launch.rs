//! Gives a dispatch its buffers, its parameters and its bind group.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::array::RawArray;
use super::commands::{Command, Grid};
use super::pipelines::Pipeline;
use crate::error::{Error, IN_A_BINDING, Result};
use crate::plan::{Region, Slice, Storage};

/// A multiple of every device's offset alignment, for uniform and storage bindings alike.
pub(crate) const SLOT_BYTES: u64 = 256;
/// How far back a launch looks for one whose bind group it can share.
const LAUNCHES_COMPARED: usize = 12;

/// The bytes bound for one array.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub offset: u64,
    pub size: u64,
}

impl<'a> Span<'a> {
    pub(super) fn resource(self) -> wgpu::BindingResource<'a> {
        let Self { buffer, offset, size } = self;
        let range = wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(size) };
        wgpu::BindingResource::Buffer(range)
    }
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
    slice: Slice<'a>,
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
    pub(super) fn commands(
        launches: &[Self],
        device: &wgpu::Device,
        params: &wgpu::Buffer,
    ) -> Vec<Command> {
        let mut commands: Vec<Command> = Vec::with_capacity(launches.len());
        for (at, launch) in launches.iter().enumerate() {
            let alike = (at.saturating_sub(LAUNCHES_COMPARED)..at).find(|&earlier| {
                let earlier = &launches[earlier];
                Arc::ptr_eq(&earlier.pipeline, &launch.pipeline) && earlier.spans == launch.spans
            });
            let params = Span { buffer: params, offset: 0, size: launch.params_size };
            let spans = [params].into_iter().chain(launch.spans.iter().copied());
            commands.push(Command {
                kernel: Some(launch.slice.dispatch.kernel),
                pipeline: launch.pipeline.pipeline.clone(),
                bind_group: match alike {
                    Some(earlier) => commands[earlier].bind_group.clone(),
                    None => bind_group(device, &launch.pipeline.layout, spans),
                },
                params_offset: Some(launch.params_offset),
                grid: Grid::Direct(launch.slice.groups.len()),
            });
        }
        commands
    }
}

/// The spans take the bindings from 0 on.
pub(crate) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    spans: impl Iterator<Item = Span<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, span): (u32, Span<'a>)| wgpu::BindGroupEntry {
        binding,
        resource: span.resource(),
    };
    let entries = &Vec::from_iter((0..).zip(spans).map(entry));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
