//! Records [`Work`] into a command encoder. All that can fail happens before the encoder is touched.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::context::lock;
use super::pipelines::Pipeline;
use super::work::Storage;
use super::{Context, Dispatch, RawArray, Region, Work, faults};
use crate::error::{Error, Result, check_len};

/// A multiple of every device's offset alignment, for uniform and storage bindings alike.
const SLOT_WORDS: usize = 64;
const SLOT_BYTES: u64 = 4 * SLOT_WORDS as u64;
const MAX_GRID_SIDE: usize = 65_535;
const MAX_BINDINGS: u64 = 16;
/// How far back a launch looks for one whose bind group it can share.
const LAUNCHES_COMPARED: usize = 12;

/// The bytes bound for one array.
#[derive(Clone, Copy, PartialEq)]
struct Span<'a> {
    /// `None` for the parameter block, which is found last.
    buffer: Option<&'a wgpu::Buffer>,
    offset: u64,
    size: u64,
    /// The elements between `offset`, which is aligned, and the array's start.
    lead: u32,
}

/// Where the regions of one [`Work`] lie.
struct Places<'a> {
    gpu: &'a Context,
    arguments: &'a [&'a RawArray],
    scratch: &'a [wgpu::Buffer],
    table_offsets: Vec<u64>,
    placeholders: [wgpu::Buffer; 2],
}

impl Places<'_> {
    fn start(&self, region: Region) -> (Option<&wgpu::Buffer>, u64) {
        let (buffer, base) = match region.storage {
            Storage::Argument(index) => {
                (Some(&self.arguments[index].buffer), self.arguments[index].offset)
            }
            Storage::Scratch(index) => (Some(&self.scratch[index]), 0),
            Storage::Table(index) => (None, self.table_offsets[index]),
        };
        (buffer, base + region.start_byte as u64)
    }

    fn span(&self, region: Region, binding: u32, writable: bool) -> Result<Span<'_>> {
        if region.len() == 0 {
            let buffer = Some(&self.placeholders[usize::from(writable)]);
            return Ok(Span {
                buffer,
                offset: u64::from(binding) * SLOT_BYTES,
                size: SLOT_BYTES,
                lead: 0,
            });
        }
        let limits = &self.gpu.shared.limits;
        let (buffer, start) = self.start(region);
        let offset = start - start % u64::from(limits.min_storage_buffer_offset_alignment).max(16);
        let needed = (start - offset + region.bytes() as u64).next_multiple_of(4);
        let limit = limits.max_storage_buffer_binding_size;
        if needed > limit {
            let what =
                "on this device, the size in bytes of a binding, from an aligned offset,".into();
            return Err(Error::TooLarge { what, actual: needed, limit });
        }
        // Whole vectors where the buffer has them, for kernels that load four words at once.
        let available = buffer.map_or(u64::MAX, |buffer| buffer.size() - offset).min(limit);
        let size = needed.next_multiple_of(16).min(available & !3);
        Ok(Span {
            buffer,
            offset,
            size,
            lead: (start - offset) as u32 / region.element_bytes as u32,
        })
    }
}

/// One dispatch, with its arrays found and its parameters in the block.
struct Launch<'a> {
    dispatch: &'a Dispatch,
    pipeline: Arc<Pipeline>,
    spans: Vec<(u32, Span<'a>)>,
    params_offset: u32,
}

impl<'a> Launch<'a> {
    fn new(places: &'a Places<'a>, dispatch: &'a Dispatch, block: &mut Vec<u32>) -> Result<Self> {
        let kernel = dispatch.kernel;
        let pipeline = places.gpu.shared.pipelines.get(places.gpu.device(), kernel)?;
        let interface = &pipeline.interface;
        let mut spans = Vec::with_capacity(interface.arrays.len() + 1);
        for array in &interface.arrays {
            let found = dispatch.arrays.iter().rfind(|(name, _)| *name == array.name);
            let &(name, region) = found
                .ok_or_else(|| Error::internal(format!("{kernel:?} lacks `{}`", array.name)))?;
            let span = places.span(region, array.binding, array.writable)?;
            if span.lead != 0
                && !interface.params.iter().any(|param| param.strip_suffix("_at") == Some(name))
            {
                return Err(Error::internal(format!(
                    "{kernel:?} cannot take `{name}` at an offset"
                )));
            }
            spans.push((array.binding, span));
        }

        let offset = 4 * block.len() as u64;
        for param in &interface.params {
            if let Some((_, words)) = dispatch.list.as_ref().filter(|(name, _)| name == param) {
                block.extend(words);
                continue;
            }
            let given = dispatch.params.iter().rfind(|(name, _)| name == param);
            let array = interface
                .arrays
                .iter()
                .position(|array| param.strip_suffix("_at") == Some(&array.name));
            let value = match (given, array) {
                (Some(&(_, value)), _) => value,
                (None, Some(index)) => Some(spans[index].1.lead),
                (None, None) if param == "groups" => dispatch.groups.try_into().ok(),
                // The lead of an array that only other variants have.
                (None, None) if param.ends_with("_at") => Some(0),
                (None, None) if param.is_empty() => Some(0),
                _ => None,
            };
            block
                .push(value.ok_or_else(|| {
                    Error::internal(format!("{kernel:?} has no valid `{param}`"))
                })?);
        }
        block.resize((block.len() + 1).next_multiple_of(SLOT_WORDS), 0);
        spans.push((
            0,
            Span { buffer: None, offset: 0, size: 4 * block.len() as u64 - offset, lead: 0 },
        ));
        let params_offset =
            offset.try_into().map_err(|_| Error::internal("the parameters pass 4 GiB"))?;
        Ok(Self { dispatch, pipeline, spans, params_offset })
    }

    /// Launches that differ only in their parameters share a bind group, which is slow to make.
    fn bind_groups(
        launches: &[Self],
        device: &wgpu::Device,
        block: &wgpu::Buffer,
    ) -> Vec<wgpu::BindGroup> {
        let mut groups: Vec<wgpu::BindGroup> = Vec::with_capacity(launches.len());
        for (at, launch) in launches.iter().enumerate() {
            let alike = (at.saturating_sub(LAUNCHES_COMPARED)..at).find(|&earlier| {
                let earlier = &launches[earlier];
                Arc::ptr_eq(&earlier.pipeline, &launch.pipeline) && earlier.spans == launch.spans
            });
            groups.push(match alike {
                Some(earlier) => groups[earlier].clone(),
                None => launch.bind_group(device, block),
            });
        }
        groups
    }

    fn bind_group(&self, device: &wgpu::Device, block: &wgpu::Buffer) -> wgpu::BindGroup {
        let entry = |&(binding, span): &(u32, Span<'a>)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: span.buffer.unwrap_or(block),
                offset: span.offset,
                size: NonZeroU64::new(span.size),
            }),
        };
        let entries: Vec<_> = self.spans.iter().map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.layout,
            entries: &entries,
        })
    }

    fn encode(&self, pass: &mut wgpu::ComputePass<'_>, bind_group: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline.pipeline);
        pass.set_bind_group(0, bind_group, &[self.params_offset]);
        let groups = self.dispatch.groups;
        let rows = groups.div_ceil(MAX_GRID_SIDE);
        pass.dispatch_workgroups(groups.div_ceil(rows) as u32, rows as u32, 1);
    }
}

fn check_arguments(work: &Work, arrays: &[&RawArray]) -> Result<()> {
    if arrays.len() != work.arguments.len() {
        return Err(Error::internal(format!("{} arrays for {:?}", arrays.len(), work.arguments)));
    }
    let arguments = || work.arguments.iter().zip(arrays).enumerate();
    for (index, (argument, array)) in arguments() {
        check_len(
            argument.name,
            (array.bytes / argument.region.element_bytes as u64) as usize,
            argument.region.len(),
        )?;
        // wgpu tracks use by whole buffers, and browsers refuse writable bindings that overlap.
        let sharing = arguments().find(|(at, (_, other))| {
            *at != index && other.bytes > 0 && other.buffer == array.buffer
        });
        if let Some((_, (other, _))) = sharing.filter(|_| argument.written && array.bytes > 0) {
            return Err(Error::SharedBuffer { written: argument.name, other: other.name });
        }
    }
    Ok(())
}

impl Context {
    /// Records `work` on `arguments`, given in the order in which it declared them.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arguments: &[&RawArray],
    ) -> Result<()> {
        self.record_with(encoder, work, arguments, || self.shared_scratch(work))
    }

    /// Compiles the kernels of `work` and grows the scratch for it.
    pub(crate) fn prepare(&self, work: &Work) -> Result<()> {
        self.check_sizes(work)?;
        self.shared.pipelines.warm(self.device(), work.kernels());
        for kernel in work.kernels() {
            self.shared.pipelines.get(self.device(), kernel)?;
        }
        self.placeholders()?;
        faults::catch(self.device(), || self.shared_scratch(work).map(drop))
    }

    pub(super) fn record_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arguments: &[&RawArray],
        scratch: impl FnOnce() -> Result<Vec<wgpu::Buffer>>,
    ) -> Result<()> {
        check_arguments(work, arguments)?;
        self.check_sizes(work)?;
        if work.launches().next().is_none() {
            return Ok(());
        }
        self.shared.pipelines.warm(self.device(), work.kernels());
        let scratch = scratch()?;
        if self.shared.dirty_scratch {
            self.soil(encoder, work, &scratch)?;
        }
        self.encode(encoder, work, arguments, &scratch)
    }

    fn check_sizes(&self, work: &Work) -> Result<()> {
        let limit = self.profile().max_binding_bytes;
        let arguments =
            work.arguments.iter().map(|argument| (argument.name, argument.region.bytes()));
        match arguments
            .chain(work.scratch.iter().map(|&bytes| ("scratch", bytes)))
            .find(|&(_, bytes)| bytes > limit)
        {
            None => Ok(()),
            Some((name, bytes)) => Err(Error::TooLarge {
                what: format!("for one binding on this device, the size in bytes of `{name}`"),
                actual: bytes as u64,
                limit: limit as u64,
            }),
        }
    }

    fn shared_scratch(&self, work: &Work) -> Result<Vec<wgpu::Buffer>> {
        let shared = &self.shared;
        let allocate = |bytes| {
            shared.buffer(
                "rankfold scratch",
                shared.allocator.rounded(bytes),
                super::memory::ARRAY_USAGE,
            )
        };
        lock(&self.shared.scratch).assign(&work.scratch, allocate)
    }

    fn placeholders(&self) -> Result<[wgpu::Buffer; 2]> {
        let mut held = lock(&self.shared.placeholders);
        if let Some(placeholders) = &*held {
            return Ok(placeholders.clone());
        }
        let create = || {
            self.shared.buffer(
                "rankfold empty",
                MAX_BINDINGS * SLOT_BYTES,
                wgpu::BufferUsages::STORAGE,
            )
        };
        Ok(held.insert([create()?, create()?]).clone())
    }

    /// Fills the scratch with garbage, so that tests notice a kernel that reads it before writing.
    fn soil(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        scratch: &[wgpu::Buffer],
    ) -> Result<()> {
        use crate::shader::PassKernel;
        let mut soiling = Work::new();
        for &bytes in &work.scratch {
            let words = soiling.scratch::<u32>(bytes.div_ceil(4));
            let fill = soiling.dispatch(PassKernel::Fill, words.len().div_ceil(PassKernel::TILE));
            fill.bind("destination", words).set("len", words.len()).set("value", 0xdead_beef_u32);
        }
        if soiling.launches().next().is_none() {
            Ok(())
        } else {
            self.encode(encoder, &soiling, &[], scratch)
        }
    }

    fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        arguments: &[&RawArray],
        scratch: &[wgpu::Buffer],
    ) -> Result<()> {
        let mut words = Vec::new();
        let mut table_offsets = Vec::new();
        for table in &work.tables {
            table_offsets.push(4 * words.len() as u64);
            words.extend(table);
            words.resize(words.len().next_multiple_of(SLOT_WORDS), 0);
        }
        let places = Places {
            gpu: self,
            arguments,
            scratch,
            table_offsets,
            placeholders: self.placeholders()?,
        };
        let launches = work.launches().map(|dispatch| Launch::new(&places, dispatch, &mut words));
        let launches = launches.collect::<Result<Vec<_>>>()?;
        let (block, bind_groups) = faults::catch(self.device(), || {
            let block = self.shared.blocks.holding(&self.shared, words)?;
            let bind_groups = Launch::bind_groups(&launches, self.device(), &block.buffer);
            Ok((block, bind_groups))
        })?;

        let launches = launches.iter().zip(&bind_groups);
        if let Some(timeline) = &mut *lock(&self.shared.timeline) {
            for (launch, bind_group) in launches {
                launch
                    .encode(&mut timeline.timed_pass(encoder, launch.dispatch.kernel), bind_group);
            }
        } else {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("rankfold"), timestamp_writes: None };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            launches.for_each(|(launch, bind_group)| launch.encode(&mut pass, bind_group));
        }
        // Dropping an encoder that was never submitted drops this closure, which frees the block too.
        let in_use = block.words;
        encoder.on_submitted_work_done(move || drop(in_use));
        Ok(())
    }
}
