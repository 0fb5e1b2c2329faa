//! Sorts the visible points from back to front in every frame, inside the application's own encoder.
//!
//! The application's kernel culls the points and counts the survivors. The sort reads that count on
//! the GPU, so a frame creates no buffer and reads nothing back.

use std::error::Error;

use rankfold::{Context, GpuArray, SortPairs, wgpu};
use wgpu::util::DeviceExt;

const POINTS: usize = 50_000;
const FRAMES: usize = 8;

/// Gives each point in front of the camera a 16-bit depth.
const CULL: &str = "
@group(0) @binding(0) var<storage> points: array<vec4f>;
@group(0) @binding(1) var<storage> forward: vec4f;
@group(0) @binding(2) var<storage, read_write> visible: atomic<u32>;
@group(0) @binding(3) var<storage, read_write> depths: array<u32>;
@group(0) @binding(4) var<storage, read_write> draw_order: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&points) { return; }
    let depth = dot(points[id.x], forward);
    if depth <= 0.0 { return; }
    let slot = atomicAdd(&visible, 1u);
    depths[slot] = u32(min(depth / 2.0, 1.0) * 65535.0);
    draw_order[slot] = id.x;
}";

fn open_device() -> Result<(wgpu::Device, wgpu::Queue), Box<dyn Error>> {
    let backends = wgpu::Backends::PRIMARY;
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    // Optional: subgroups make the sort faster.
    let required_features = adapter.features() & wgpu::Features::SUBGROUP;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    Ok(pollster::block_on(adapter.request_device(&descriptor))?)
}

fn forward_in(frame: usize) -> [f32; 4] {
    let (sin, cos) = (0.3 * frame as f32).sin_cos();
    [sin, 0.0, cos, 0.0]
}

fn main() -> Result<(), Box<dyn Error>> {
    let (device, queue) = open_device()?;
    let mut rng = fastrand::Rng::with_seed(1);
    let points: Vec<[f32; 4]> =
        (0..POINTS).map(|_| [(); 4].map(|()| 2.0 * rng.f32() - 1.0)).collect();

    let storage = |contents: &[u8]| {
        use wgpu::BufferUsages as Usage;
        let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let cloud = storage(bytemuck::cast_slice(&points));
    let [forward, visible, depths, draw_order] =
        [16, 4, 4 * POINTS, 4 * POINTS].map(|bytes| storage(&vec![0; bytes]));
    let (cull, bindings) =
        cull_pipeline(&device, [&cloud, &forward, &visible, &depths, &draw_order]);

    // Once: wrap the device and the buffers, then compile and allocate.
    let gpu = Context::from_device(device.clone(), queue.clone());
    let count = GpuArray::<u32>::from_buffer(&visible, 0, 1)?;
    let keys = GpuArray::<u32>::from_buffer(&depths, 0, POINTS)?;
    let payloads = GpuArray::<u32>::from_buffer(&draw_order, 0, POINTS)?;
    let back_to_front = SortPairs::new(&gpu).descending().key_bits(16).count_from(&count);
    back_to_front.prepare(POINTS)?;

    for frame in 0..FRAMES {
        queue.write_buffer(&forward, 0, bytemuck::cast_slice(&forward_in(frame)));
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&visible, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&cull);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(POINTS.div_ceil(64) as u32, 1, 1);
        drop(pass);
        back_to_front.record(&mut encoder, &keys, &payloads)?;
        // A render pass would now draw the points through `draw_order`.
        queue.submit([encoder.finish()]);
    }

    let drawn = gpu.read(&payloads.slice(..gpu.read(&count)?[0] as usize)?)?;
    let [x, _, z, _] = forward_in(FRAMES - 1);
    let depth = |point: u32| points[point as usize][0] * x + points[point as usize][2] * z;
    assert!(drawn.len() > POINTS / 3, "about half of the points are in view");
    assert!(drawn.is_sorted_by(|&a, &b| depth(a) > depth(b) - 1e-4), "a far point is drawn late");
    println!("frame {FRAMES} draws {} points, from depth {:.3} to 0", drawn.len(), depth(drawn[0]));
    Ok(())
}

fn cull_pipeline(
    device: &wgpu::Device,
    buffers: [&wgpu::Buffer; 5],
) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(CULL.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries: Vec<_> = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        })
        .collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
    let bindings = device.create_bind_group(&descriptor);
    (pipeline, bindings)
}
