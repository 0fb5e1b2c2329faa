//! Averages 100 noisy frames, stored pixel after pixel, without each pixel's two extremes: once
//! over all the frames, and once over a window of the latest 8.

use rankfold::{Context, RollingOf, Shape, StackOf, Trim};

const FRAMES: usize = 100;
const PIXELS: usize = 10_000;

fn brightness(pixel: usize) -> f32 {
    (pixel % 200) as f32
}

fn main() -> rankfold::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut samples = Vec::with_capacity(PIXELS * FRAMES);
    for pixel in 0..PIXELS {
        samples.extend((0..FRAMES).map(|_| brightness(pixel) + rng.f32() - 0.5));
        // One frame of each pixel is spoiled.
        samples[pixel * FRAMES + rng.usize(..FRAMES)] = 1e30;
    }

    let gpu = Context::new()?;
    let (shape, trim) = (Shape::rows(PIXELS, FRAMES), Trim::counts(1, 1));
    let still = StackOf::<f32>::new(&gpu, trim).run(&samples, shape)?;
    let video = RollingOf::<f32>::new(&gpu, 8, trim).run(&samples, shape)?;

    // The first 7 windows of each pixel are not full, so they have no result.
    let errors = [
        still.iter().enumerate().map(|(pixel, mean)| mean - brightness(pixel)).collect::<Vec<_>>(),
        (0..video.len())
            .filter(|at| at % FRAMES >= 7)
            .map(|at| video[at] - brightness(at / FRAMES))
            .collect(),
    ];
    println!("on {}", gpu.adapter_info().name);
    for (name, errors) in ["all frames", "the latest 8"].into_iter().zip(errors) {
        assert!(errors.iter().all(|error| error.abs() <= 0.5), "a spoiled frame got through");
        let worst = errors.iter().fold(0.0, |worst, error| error.abs().max(worst));
        println!("{name}: {} means, none further than {worst:.3} from the truth", errors.len());
    }
    Ok(())
}
