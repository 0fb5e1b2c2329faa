//! Culls splats, bins them into screen tiles, sorts each tile by depth and draws them, in one encoder.
//!
//! Two lengths live on the GPU alone: the splats in view, and their pairs with tiles.
//!
//! Writes `splats.png` into the folder given as the argument, or else into the temporary folder.

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;

use rankfold::{Compact, Context, Kernel, PrefixSum, SegmentOffsets, SortPairs};

const WGSL: &str = include_str!("splats.wgsl");
const SPLATS: usize = 6000;
const MOST_PAIRS: usize = 16 * SPLATS;
const WIDTH: usize = 480;
const HEIGHT: usize = 320;
const TILES: usize = (WIDTH / 16) * (HEIGHT / 16);
const FOCAL_LENGTH: f32 = 300.0;
const CAMERA_Z: f32 = 6.0;

/// A center, a radius, a color and an opacity.
type Splat = [f32; 8];

/// Three strands that wind around the camera's path. Depths are whole steps of a key, so no device sorts otherwise.
fn scene() -> Vec<Splat> {
    let mut rng = fastrand::Rng::with_seed(1);
    let colors = [[1.0, 0.45, 0.2], [0.2, 0.7, 1.0], [0.95, 0.9, 0.5]];
    let splat = |at: usize| {
        let z = rng.u32(..40 * 1024) as f32 / 1024.0;
        let (sin, cos) = (0.6 * z + 2.1 * (at % 3) as f32).sin_cos();
        let [x, y] = [cos, sin].map(|along| 2.0 * along + 0.6 * (rng.f32() - rng.f32()));
        let [red, green, blue] = colors[at % 3].map(|full| full * (0.4 + 0.6 * rng.f32()));
        [x, y, z, 0.03 + 0.1 * rng.f32(), red, green, blue, 0.8]
    };
    (0..SPLATS).map(splat).collect()
}

fn draw(gpu: &Context, scene: &[Splat]) -> rankfold::Result<Vec<u8>> {
    // Once: the arrays, the kernels and the steps between them.
    let splats = gpu.upload(scene.as_flattened())?;
    let words = |len| gpu.zeros::<u32>(len);
    let (flags, visible, starts) = (words(SPLATS)?, words(SPLATS)?, words(SPLATS)?);
    let (keys, order, offsets) = (words(MOST_PAIRS)?, words(MOST_PAIRS)?, words(TILES + 1)?);
    let (visible_count, pair_count, pixels) = (words(1)?, words(1)?, words(WIDTH * HEIGHT)?);
    let kernel = |entry| Kernel::with_entry(gpu, WGSL, entry);
    let (cull, count_tiles) = (kernel("cull")?, kernel("count_tiles")?);
    let (list_tiles, draw) = (kernel("list_tiles")?, kernel("draw")?);
    let compact = Compact::new(gpu);
    let scan = PrefixSum::new(gpu).count_from(&visible_count);
    let sort = SortPairs::new(gpu).count_from(&pair_count);
    let bin = SegmentOffsets::new(gpu).shift(16).count_from(&pair_count);
    compact.prepare(SPLATS)?;
    scan.prepare(SPLATS)?;
    sort.prepare(MOST_PAIRS)?;
    bin.prepare(MOST_PAIRS, TILES)?;

    // Every frame.
    let camera = [WIDTH as u32, HEIGHT as u32, FOCAL_LENGTH.to_bits(), CAMERA_Z.to_bits()];
    let [cull, count_tiles, list_tiles, draw] = [&cull, &count_tiles, &list_tiles, &draw]
        .map(|kernel| kernel.uniform("camera", &camera).bind("splats", &splats));
    let [count_tiles, list_tiles] = [count_tiles, list_tiles].map(|call| {
        let call = call.bind("visible", &visible).bind("visible_count", &visible_count);
        call.bind("starts", &starts).count_from(&visible_count)
    });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    cull.bind("flags", &flags).record(&mut encoder, SPLATS)?;
    compact.record(&mut encoder, &flags, &visible, &visible_count)?;
    count_tiles.record(&mut encoder, SPLATS)?;
    scan.record_in_place(&mut encoder, &starts, Some(&pair_count))?;
    list_tiles.bind("keys", &keys).bind("order", &order).record(&mut encoder, SPLATS)?;
    sort.record(&mut encoder, &keys, &order)?;
    bin.record(&mut encoder, &keys, &offsets)?;
    let draw = draw.bind("order", &order).bind("offsets", &offsets).bind("pixels", &pixels);
    draw.record(&mut encoder, [WIDTH, HEIGHT])?;
    gpu.queue().submit([encoder.finish()]);

    let (seen, pairs) = (gpu.read(&visible_count)?[0], gpu.read(&pair_count)?[0]);
    println!("{seen} of {SPLATS} splats are in view, in {pairs} pairs with tiles");
    assert!((seen as usize) < SPLATS && (pairs as usize) < MOST_PAIRS);
    gpu.read(&pixels.cast()?)
}

/// Paints from back to front, with no tiles.
fn draw_on_the_cpu(scene: &[Splat]) -> Vec<[f32; 3]> {
    let mut in_front = Vec::from_iter(scene.iter().filter(|splat| splat[2] - CAMERA_Z >= 1.0));
    in_front.sort_by(|a, b| a[2].total_cmp(&b[2]));
    let mut image = vec![[0.0; 3]; WIDTH * HEIGHT];
    for &[x, y, z, radius, red, green, blue, opacity] in in_front.into_iter().rev() {
        let scale = FOCAL_LENGTH / (z - CAMERA_Z);
        let radius = radius * scale;
        // The pixels along one side, and their distances from the center in radii.
        let near = |center: f32, len: usize| {
            let center = center * scale + len as f32 / 2.0;
            let pixels = (center - radius) as usize..len.min((center + radius + 1.0) as usize);
            pixels.map(move |at| (at, (at as f32 + 0.5 - center) / radius))
        };
        for (row, down) in near(y, HEIGHT) {
            for (column, across) in near(x, WIDTH) {
                let cover = opacity * (1.0 - across * across - down * down).max(0.0);
                for (light, own) in image[row * WIDTH + column].iter_mut().zip([red, green, blue]) {
                    *light += cover * (own - *light);
                }
            }
        }
    }
    image
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene = scene();
    let pixels = draw(&Context::new()?, &scene)?;
    for (drawn, expected) in pixels.chunks(4).zip(draw_on_the_cpu(&scene)) {
        let agrees = |(&byte, light): (&u8, f32)| (f32::from(byte) - 255.0 * light).abs() < 1.0;
        assert!(drawn.iter().zip(expected).all(agrees), "{drawn:?} is not {expected:?}");
    }

    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, PathBuf::from);
    let path = folder.join("splats.png");
    let mut png = png::Encoder::new(File::create(&path)?, WIDTH as u32, HEIGHT as u32);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&pixels)?;
    println!("{} matches the CPU's picture", path.display());
    Ok(())
}
