//! Each statistic on both sides of every size at which its method changes, on as many samples each time.

use super::load::{Average, F32, F64, Load, Sets};
use super::robust::{BY_MAD, Extra, Filter, LINEAR, stack};
use super::{A_TENTH, THREE_SIGMA};
use crate::harness::{Case, Scale};

const DEPTHS: [usize; 24] = [
    8, 9, 16, 17, 32, 33, 64, 65, 100, 101, 128, 129, 192, 193, 256, 640, 641, 1024, 1025, 4096,
    4097, 16_384, 16_385, 65_536,
];
const LENGTHS: [usize; 14] = [8, 9, 10, 16, 17, 32, 33, 64, 65, 256, 1001, 4001, 16_001, 65_535];
const SIDES: [usize; 14] = [3, 4, 5, 6, 7, 8, 9, 15, 31, 51, 101, 171, 211, 255];
const OF_WINDOWS: [(&str, Average); 4] =
    [("median", Average::Median), ("trimmed", A_TENTH), ("linear", LINEAR), ("mad", Average::Mad)];

pub fn cases(scale: Scale) -> Vec<Case> {
    let (len, mut cases) = (scale.of(1 << 24), Vec::new());
    let others = [
        ("clipped", THREE_SIGMA, Extra::Nothing),
        ("by-mad", BY_MAD, Extra::Nothing),
        ("deviation", BY_MAD, Extra::Deviation),
        ("masked", A_TENTH, Extra::Mask),
        ("weighted", A_TENTH, Extra::Weights),
    ];
    let sizes = DEPTHS.map(|frames| (frames, (4 * len).div_ceil(frames)));
    for (name, average, extra) in
        OF_WINDOWS.map(|(name, average)| (name, average, Extra::Nothing)).into_iter().chain(others)
    {
        cases.extend(sizes.map(|(frames, pixels)| {
            stack([frames, pixels], average, extra, &format!("sweep/stack/{name}/{frames}"))
        }));
    }
    cases.extend(sizes.map(|(frames, pixels)| {
        Load(F32, Sets::ScaledFrames { frames, pixels }, A_TENTH)
            .named(format!("sweep/stack/scaled/{frames}"))
    }));
    cases.extend(sizes.map(|(frames, pixels)| {
        Load(F64, Sets::frames(frames, pixels), A_TENTH).named(format!("sweep/stack/f64/{frames}"))
    }));
    for (name, average) in OF_WINDOWS {
        cases.extend(LENGTHS.map(|window| {
            Filter::new(&[len], &[window], average)
                .case::<f32, f32>(F32, &format!("sweep/rolling/{name}/{window}"))
        }));
        cases.extend(SIDES.map(|side| {
            Filter::new(&[len.isqrt(); 2], &[side; 2], average)
                .case::<f32, f32>(F32, &format!("sweep/image/{name}/{side}"))
        }));
    }
    cases.into_iter().map(Case::brief).collect()
}
