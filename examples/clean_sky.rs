//! Combines a few generated frames of the night sky, and removes what does not belong there.
//!
//! A clip by `mad_std` rejects cosmic rays and a satellite's trail, which standard deviations cannot
//! among so few frames. A mask leaves out the sensor's bad columns, and weights favour the clear frames.
//!
//! Writes `sky-before.png`, the plain mean, and `sky-after.png`, the combined frames, into the
//! folder given as the argument, or else into the temporary folder.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rankfold::{Clip, Context, Shape, Spread, StackOf, Trim};

const WIDTH: usize = 480;
const HEIGHT: usize = 320;
const BACKGROUND: f32 = 1000.0;
/// The most noise in each frame. Two were taken through haze.
const NOISE: [f32; 7] = [30.0, 30.0, 90.0, 30.0, 30.0, 90.0, 30.0];
/// A pixel that is further from the truth than any noise could take it is spoiled.
const TOLERANCE: f32 = 100.0;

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

/// Aligning the frames on the stars moves the bad columns a little in each. They still cover some pixels
/// in most frames, where no clip could tell them from the sky.
fn is_bad(frame: usize, pixel: usize) -> bool {
    (100 + frame..104 + frame).contains(&(pixel % WIDTH))
}

fn exposure(rng: &mut Rng, sky: &[f32], at: usize) -> Vec<u16> {
    let mut frame: Vec<f32> =
        sky.iter().map(|light| light + NOISE[at] * (rng.f32() - rng.f32())).collect();
    for x in (0..WIDTH).filter(|_| at == 3) {
        add_glow(&mut frame, [x as f32, 290.0 - 0.5 * x as f32], 1.0, 3000.0);
    }
    for _ in 0..80 {
        frame[rng.usize(..WIDTH * HEIGHT)] = 40_000.0;
    }
    let read =
        |(pixel, light): (usize, f32)| if is_bad(at, pixel) { 0 } else { light.round() as u16 };
    frame.into_iter().enumerate().map(read).collect()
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
    let each_frame = 0..NOISE.len();
    let frames = Vec::from_iter(each_frame.clone().flat_map(|at| exposure(&mut rng, &sky, at)));
    let mask = Vec::from_iter(
        each_frame.flat_map(|at| (0..sky.len()).map(move |pixel| is_bad(at, pixel))),
    );
    let weights = NOISE.map(|noise| f64::from(noise).powi(-2));

    let gpu = Context::new()?;
    let shape = Shape::frames(NOISE.len(), sky.len());
    let before = StackOf::new(&gpu, Trim::counts(0, 0)).run(&frames, shape)?;
    let clipped = StackOf::new(&gpu, Clip::sigma(3.0).spread(Spread::Mad)).min_count(1);
    let unweighted = clipped.clone().masked().run(&frames, &mask, shape)?;
    let after = clipped.weights(&weights).masked().run(&frames, &mask, shape)?;

    let errors = |image: &[f32]| {
        Vec::from_iter(image.iter().zip(&sky).map(|(seen, real)| (seen - real).abs()))
    };
    let spoiled = |image: &[f32]| {
        errors(image).iter().filter(|error| error.is_nan() || **error > TOLERANCE).count()
    };
    let mean_error = |image: &[f32]| errors(image).iter().sum::<f32>() / sky.len() as f32;
    for (name, image) in [("sky-before.png", &before), ("sky-after.png", &after)] {
        let path = folder.join(name);
        write_picture(&path, image)?;
        println!("{}: {} spoiled pixels", path.display(), spoiled(image));
    }
    let [plain, weighted] = [&unweighted, &after].map(|image| mean_error(image));
    println!("mean error: {plain:.1} without the weights, {weighted:.1} with them");
    assert!(weighted < 0.95 * plain);
    assert!(spoiled(&before) > 1000 && spoiled(&after) == 0);
    Ok(())
}
