//! Removes hot pixels and a satellite's trail from a generated stack of night-sky frames.
//!
//! Writes `sky-before.png`, the plain mean, and `sky-after.png`, the sigma-clipped mean, into the
//! folder given as the argument, or else into the temporary folder.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rankfold::{Context, Shape, StackOf, Statistic, Trim};

const WIDTH: usize = 480;
const HEIGHT: usize = 320;
const FRAMES: usize = 24;
const BACKGROUND: f32 = 1000.0;
const NOISE: f32 = 60.0;

/// Adds a round patch of light.
fn add_glow(image: &mut [f32], [x, y]: [f32; 2], radius: f32, peak: f32) {
    let near = |centre: f32, len: usize| {
        (centre - 4.0 * radius) as usize..len.min((centre + 4.0 * radius + 1.0) as usize)
    };
    for row in near(y, HEIGHT) {
        for column in near(x, WIDTH) {
            let distance = (column as f32 - x).hypot(row as f32 - y) / radius;
            image[row * WIDTH + column] += peak * (-distance * distance).exp();
        }
    }
}

fn true_sky(rng: &mut Rng) -> Vec<f32> {
    let mut sky = vec![BACKGROUND; WIDTH * HEIGHT];
    for (centre, radius, peak) in [([290.0, 150.0], 70.0, 160.0), ([320.0, 130.0], 25.0, 250.0)] {
        add_glow(&mut sky, centre, radius, peak);
    }
    for _ in 0..250 {
        let centre = [rng.f32() * WIDTH as f32, rng.f32() * HEIGHT as f32];
        add_glow(&mut sky, centre, 1.3, 100.0 + 9000.0 * rng.f32().powi(8));
    }
    sky
}

fn exposure(rng: &mut Rng, sky: &[f32], with_satellite: bool) -> Vec<u16> {
    let mut frame: Vec<f32> =
        sky.iter().map(|light| light + NOISE * (rng.f32() - rng.f32())).collect();
    for x in (0..WIDTH).filter(|_| with_satellite) {
        add_glow(&mut frame, [x as f32, 290.0 - 0.5 * x as f32], 1.0, 9000.0);
    }
    // Aligning the frames on the stars moves the sensor's hot pixels to new places in each.
    for _ in 0..80 {
        frame[rng.usize(..WIDTH * HEIGHT)] = 40_000.0;
    }
    frame.into_iter().map(|light| light.round() as u16).collect()
}

fn write_picture(path: &Path, image: &[f32]) -> Result<(), Box<dyn Error>> {
    let stretch = |light: &f32| (70.0 * ((light - BACKGROUND + 15.0) / 60.0).asinh()) as u8;
    let mut encoder = png::Encoder::new(File::create(path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Grayscale);
    Ok(encoder.write_header()?.write_image_data(&image.iter().map(stretch).collect::<Vec<_>>())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, PathBuf::from);
    let mut rng = Rng::with_seed(1);
    let sky = true_sky(&mut rng);
    let frames: Vec<u16> = (0..FRAMES).flat_map(|at| exposure(&mut rng, &sky, at == 9)).collect();

    let gpu = Context::new()?;
    let shape = Shape::frames(FRAMES, WIDTH * HEIGHT);
    let before = StackOf::new(&gpu, Trim::counts(0, 0)).run(&frames, shape)?;
    let after = StackOf::new(&gpu, Statistic::sigma_clip(3.0, 3.0)).run(&frames, shape)?;

    let spoiled = |image: &[f32]| {
        image.iter().zip(&sky).filter(|&(seen, real)| (seen - real).abs() > NOISE).count()
    };
    for (name, image) in [("sky-before.png", &before), ("sky-after.png", &after)] {
        let path = folder.join(name);
        write_picture(&path, image)?;
        println!("{}: {} spoiled pixels", path.display(), spoiled(image));
    }
    assert!(spoiled(&before) > 1000 && spoiled(&after) == 0);
    Ok(())
}
