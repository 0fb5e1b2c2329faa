//! Trimmed statistics of stacks, series, images and segments.

mod load;
mod operations;
#[cfg(not(released_library))]
mod robust;
#[cfg(not(released_library))]
mod sweeps;

use load::{Average, Cut, F32, Load, SKY, Samples, Sets, U8, U16, WHOLE_RANGE};
use operations::Timed;
use serde_json::{Value, json};

use crate::harness::{Case, Peer, Scale};

const A_TENTH: Average = Average::Trimmed(Cut::Fractions(0.1, 0.1));
const THREE_SIGMA: Average = Average::clipped(3.0, 3.0);

pub fn cases(scale: Scale) -> Vec<Case> {
    let groups = [
        trimmed_stacks,
        median_stacks,
        integer_stacks,
        rolling,
        images,
        sorted_in_scratch,
        whole_range,
        #[cfg(not(released_library))]
        of_f64,
        #[cfg(not(released_library))]
        robust::cases,
        on_slices,
        into_new_memory,
        #[cfg(not(released_library))]
        sweeps::cases,
    ];
    groups.iter().flat_map(|cases| cases(scale)).collect()
}

fn cut(each_end: usize) -> Average {
    Average::Trimmed(Cut::Counts(each_end, each_end))
}

fn python(name: &'static str, request: Value) -> Peer {
    Peer::python("trim.py", name, request)
}

fn on_frames(name: &'static str, task: &str, frames: usize, pixels: usize) -> Peer {
    python(name, json!({"task": task, "frames": frames, "pixels": pixels}))
}

fn cupy(shape: &[usize], window: usize) -> Peer {
    python("CuPy median", json!({"task": "median_filter", "shape": shape, "window": window}))
}

fn npp<T>(samples: Samples<T>, side: usize, window: usize) -> Peer {
    let request = json!({"task": samples.name, "side": side, "window": window});
    Peer::cuda("trim.cu", &["-lnppif", "-lnppc"], "NPP median", request)
}

fn trimmed_stacks(scale: Scale) -> Vec<Case> {
    let rows = [
        (8, 24, 1, false),
        (16, 24, 2, false),
        (100, 22, 10, false),
        (100, 22, 10, true),
        (1000, 18, 100, false),
    ];
    let case = |(frames, log, each_end, by_pixel): (usize, u32, usize, bool)| {
        let pixels = scale.of(1 << log);
        let (dimensions, layout) =
            if by_pixel { ([pixels, frames, 1], "-by-pixel") } else { ([1, frames, pixels], "") };
        // The peers get frame after frame either way.
        let sorting = json!({"task": "stack", "frames": frames, "pixels": pixels, "cut": each_end});
        Load(F32, Sets::Stacks(dimensions), cut(each_end))
            .resident(&format!("stack-{frames}x2^{log}{layout}"))
            .peers([
                python("torch", sorting),
                on_frames("plain mean", "plain_mean", frames, pixels),
            ])
    };
    rows.map(case).into()
}

fn median_stacks(scale: Scale) -> Vec<Case> {
    let case = |frames: usize| {
        let pixels = scale.of((1 << 28) / frames);
        Load(F32, Sets::frames(frames, pixels), Average::Median)
            .resident(&format!("median-stack-{frames}"))
            .peer(on_frames("torch median", "stack_median", frames, pixels))
            .peer(on_frames("plain mean", "plain_mean", frames, pixels))
    };
    [128, 129, 200, 300, 1000].map(case).into()
}

fn integer_stacks(scale: Scale) -> Vec<Case> {
    let cases = |(frames, each_end): (usize, usize)| {
        let pixels = scale.of((1 << 28) / frames);
        let (plain, scaled) = (Sets::frames(frames, pixels), Sets::ScaledFrames { frames, pixels });
        [
            Load(SKY, plain, cut(each_end)).resident(&format!("u16-stack-{frames}")),
            Load(SKY, scaled, cut(each_end)).resident(&format!("u16-stack-{frames}-scaled")),
            Load(SKY, plain, THREE_SIGMA).resident(&format!("u16-stack-{frames}-clipped")),
        ]
    };
    [(8, 1), (32, 3), (100, 10)].into_iter().flat_map(cases).collect()
}

fn rolling(scale: Scale) -> Vec<Case> {
    let load = |window: usize, log: u32, average| {
        Load(F32, Sets::Rolling { len: scale.of(1 << log), window }, average)
    };
    let beside_peers = |(window, log, each_end): (usize, u32, usize)| {
        let len = scale.of(1 << log);
        let sorting = json!({"task": "rolling", "n": len, "window": window, "cut": each_end});
        load(window, log, cut(each_end))
            .resident(&format!("rolling-{window}-over-2^{log}"))
            .peers([python("torch", sorting), cupy(&[len], window)])
    };
    let short = [(8, 24, 1), (31, 24, 3), (101, 24, 10), (1001, 20, 100)].map(beside_peers);
    let long = [
        load(1001, 24, cut(100)).resident("rolling-1001-over-2^24"),
        load(1001, 24, Average::Median).resident("rolling-median-1001-over-2^24"),
        load(10_001, 24, Average::Median).resident("rolling-median-10001-over-2^24"),
        load(65_535, 20, A_TENTH).resident("longest-rolling-over-2^20"),
    ];
    short.into_iter().chain(long).collect()
}

fn images(scale: Scale) -> Vec<Case> {
    let (side, small_side) = (scale.of(1 << 24).isqrt(), scale.of(1 << 20).isqrt());
    let trimmed = |(window, each_end): (usize, usize)| {
        let sorting = json!({"task": "image", "side": side, "window": window, "cut": each_end});
        Load(F32, Sets::Image { side, window }, cut(each_end))
            .resident(&format!("image-{window}x{window}"))
            .peers([npp(F32, side, window), cupy(&[side; 2], window)])
            // Sorting every larger window would take more memory than a GPU has.
            .peers((window <= 7).then(|| python("torch", sorting)))
    };
    let mut cases = Vec::from([(3, 2), (5, 6), (7, 12), (15, 56)].map(trimmed));
    for window in [3, 5] {
        cases.extend([
            median_image(F32, side, window).peer(npp(F32, side, window)),
            median_image(U8, side, window).peer(npp(U8, side, window)),
            median_image(U16, side, window).peer(npp(U16, side, window)),
        ]);
    }
    cases.extend([31, 51].map(|window| median_image(F32, side, window)));
    let largest = Load(F32, Sets::Image { side: small_side, window: 101 }, A_TENTH);
    cases.push(largest.resident("largest-window-on-1024x1024"));
    cases
}

fn median_image<T: Timed>(samples: Samples<T>, side: usize, window: usize) -> Case {
    Load(samples, Sets::Image { side, window }, Average::Median)
        .resident(&format!("median-{window}x{window}-{}", samples.name))
}

fn sorted_in_scratch(scale: Scale) -> Vec<Case> {
    let len = scale.of(1 << 24);
    let segments = |each: usize| Load(F32, Sets::Segments { len, each }, A_TENTH);
    vec![
        Load(F32, Sets::frames(100, scale.of(1 << 20)), THREE_SIGMA)
            .resident("sigma-clip-100x2^20"),
        segments(16).resident("segments-of-16-in-2^24"),
        segments(len).resident("one-segment-of-2^24"),
    ]
}

/// What the exact mean costs where it must take the long way.
fn whole_range(scale: Scale) -> Vec<Case> {
    let (pixels, len) = (scale.of(1 << 24), scale.of(1 << 20));
    vec![
        Load(WHOLE_RANGE, Sets::frames(16, pixels), cut(2)).resident("whole-range-stack-16x2^24"),
        Load(WHOLE_RANGE, Sets::Rolling { len, window: 1001 }, cut(100))
            .resident("whole-range-rolling-1001-over-2^20"),
    ]
}

/// The trimmed means of `f32` again. The deeper stacks have half as many pixels, to fit a binding.
#[cfg(not(released_library))]
fn of_f64(scale: Scale) -> Vec<Case> {
    let case = |sets, each_end, name: String| {
        Load(load::F64, sets, cut(each_end)).resident(&format!("f64-{name}"))
    };
    let stacks =
        [(8, 24, 1), (16, 23, 2), (100, 21, 10), (1000, 17, 100)].map(|(frames, log, each_end)| {
            case(
                Sets::frames(frames, scale.of(1 << log)),
                each_end,
                format!("stack-{frames}x2^{log}"),
            )
        });
    let len = scale.of(1 << 24);
    let rolling = [(8, 1), (31, 3), (101, 10), (1001, 100)].map(|(window, each_end)| {
        case(Sets::Rolling { len, window }, each_end, format!("rolling-{window}-over-2^24"))
    });
    let images = [(3, 2), (5, 6), (7, 12), (15, 56)].map(|(window, each_end)| {
        case(
            Sets::Image { side: len.isqrt(), window },
            each_end,
            format!("image-{window}x{window}"),
        )
    });
    [stacks, rolling, images].into_iter().flatten().collect()
}

fn on_slices(scale: Scale) -> Vec<Case> {
    let (pixels, len) = (scale.of(1 << 22), scale.of(1 << 26));
    vec![
        Load(F32, Sets::frames(16, pixels), cut(2)).on_slices("stack-16x2^22"),
        Load(F32, Sets::Rolling { len, window: 8 }, cut(1)).on_slices("rolling-8-over-2^26"),
        Load(F32, Sets::frames(100, pixels), cut(10))
            .on_slices("stack-100x2^22")
            .peer(on_frames("np.sort", "sort_and_slice", 100, pixels))
            .peer(on_frames("scipy", "trim_mean", 100, pixels)),
    ]
}

fn into_new_memory(scale: Scale) -> Vec<Case> {
    let (pixels, len) = (scale.of(1 << 22), scale.of(1 << 24));
    let side = len.isqrt();
    let filters = |kind: &str, window: usize| {
        let request = |task| json!({"task": task, "kind": kind, "side": side, "window": window});
        [python("OpenCV", request("median_blur")), Peer::package(request("median_filter"))]
    };
    let package = |task: &str, kind: &str, frames: usize, pixels: usize| {
        Peer::package(json!({"task": task, "kind": kind, "frames": frames, "pixels": pixels}))
    };
    let moving = json!({"task": "move_median", "n": len, "window": 1001});
    vec![
        Load(F32, Sets::Rolling { len, window: 1001 }, Average::Median)
            .into_new_memory("rolling-median-1001-over-2^24")
            .peers([python("bottleneck", moving.clone()), Peer::package(moving)]),
        Load(U8, Sets::Image { side, window: 3 }, Average::Median)
            .into_new_memory("median-3x3-u8")
            .peers(filters(U8.name, 3)),
        Load(F32, Sets::Image { side, window: 5 }, Average::Median)
            .into_new_memory("median-5x5-f32")
            .peers(filters(F32.name, 5)),
        Load(SKY, Sets::frames(32, pixels), Average::Median)
            .into_new_memory("u16-median-stack-32x2^22")
            .peer(on_frames("numba", "numba_median", 32, pixels))
            .peer(on_frames("reducers", "reducers_median", 32, pixels))
            .peer(package("median", "sky", 32, pixels)),
        Load(SKY, Sets::frames(32, pixels), THREE_SIGMA)
            .into_new_memory("u16-clipped-stack-32x2^22")
            .peer(on_frames("reducers", "reducers_clipped", 32, pixels))
            .peer(package("combine", "sky", 32, pixels)),
        Load(F32, Sets::frames(10, 1000), Average::Median)
            .into_new_memory("median-stack-10x1000")
            .peer(on_frames("numpy", "numpy_median", 10, 1000))
            .peer(on_frames("torch via CUDA", "round_trip", 10, 1000))
            .peer(package("median", "f32", 10, 1000)),
    ]
}
