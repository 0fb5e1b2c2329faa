//! Cleans a noisy picture on egui's own device, and has egui draw it, in one encoder and with no window.

use std::error::Error;

use egui_wgpu::{RenderState, ScreenDescriptor, wgpu};
use rankfold::{Context, GpuArray, ImageFilterOf, Shape, Statistic};
use wgpu::TextureUsages;

const SIDE: u32 = 256;
const PIXELS: usize = (SIDE * SIDE) as usize;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };

fn texture(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

fn as_picture(pixels: &GpuArray<u8>) -> wgpu::TexelCopyBufferInfo<'_> {
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    wgpu::TexelCopyBufferInfo { buffer: pixels.buffer(), layout }
}

/// Has egui fill `screen` with `picture`. An application would call `ui.image`.
fn paint(
    egui: &RenderState,
    encoder: &mut wgpu::CommandEncoder,
    picture: &wgpu::Texture,
    screen: &wgpu::Texture,
) {
    let [picture, screen] = [picture, screen].map(|it| it.create_view(&Default::default()));
    let mut renderer = egui.renderer.write();
    let id = renderer.register_native_texture(&egui.device, &picture, wgpu::FilterMode::Nearest);
    let square = |side| egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(side));
    let mut mesh = egui::Mesh::with_texture(id);
    mesh.add_rect_with_uv(square(SIDE as f32), square(1.0), egui::Color32::WHITE);
    let primitive = egui::epaint::Primitive::Mesh(mesh);
    let jobs = [egui::ClippedPrimitive { clip_rect: square(SIDE as f32), primitive }];
    let size = ScreenDescriptor { size_in_pixels: [SIDE; 2], pixels_per_point: 1.0 };
    renderer.update_buffers(&egui.device, &egui.queue, encoder, &jobs, &size);
    let target = wgpu::RenderPassColorAttachment {
        view: &screen,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &jobs, &size);
}

fn main() -> Result<(), Box<dyn Error>> {
    // In eframe, `CreationContext::wgpu_render_state` is the same thing.
    let config = egui_wgpu::WgpuConfiguration::default();
    let instance = pollster::block_on(config.wgpu_setup.new_instance());
    let options = egui_wgpu::RendererOptions::PREDICTABLE;
    let egui = pollster::block_on(RenderState::create(&config, &instance, None, options))?;
    let gpu = Context::from_device(egui.device.clone(), egui.queue.clone());

    // Bands of color, with a white speck in every 24 pixels.
    let color = |at: usize| [(at / SIDE as usize / 16 * 16) as u8, 90, 200, 255];
    let speckled = (0..PIXELS).flat_map(|at| if at % 24 == 5 { [255; 4] } else { color(at) });
    let noisy = gpu.upload(&Vec::from_iter(speckled))?;
    let (clean, shown) = (gpu.zeros(4 * PIXELS)?, gpu.zeros(4 * PIXELS)?);
    let sampled = TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING;
    let picture = texture(&egui.device, wgpu::TextureFormat::Rgba8Unorm, sampled);
    let drawn = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let screen = texture(&egui.device, egui.target_format, drawn);

    let mut encoder = egui.device.create_command_encoder(&Default::default());
    let median = ImageFilterOf::<u8, u8>::new(&gpu, [3, 3], Statistic::Median);
    median.record(
        &mut encoder,
        &noisy,
        Shape::new(SIDE as usize, SIDE as usize, 4),
        &clean,
        None,
    )?;
    encoder.copy_buffer_to_texture(as_picture(&clean), picture.as_image_copy(), SIZE);
    paint(&egui, &mut encoder, &picture, &screen);
    encoder.copy_texture_to_buffer(screen.as_image_copy(), as_picture(&shown), SIZE);
    egui.queue.submit([encoder.finish()]);

    assert!(gpu.read(&shown)?.into_iter().eq((0..PIXELS).flat_map(color)));
    println!("egui drew the picture without its specks, on {}", gpu.adapter_info().name);
    Ok(())
}
