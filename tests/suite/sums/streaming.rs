//! Slices larger than a binding or than the memory budget.

use std::sync::LazyLock;

use fastrand::Rng;
use rankfold::sum::{Max, Mean, Number, Reduction, Sum};
use rankfold::unstable::{self, Options};
use rankfold::{Context, Error, IndexSum, SegmentCount, wgpu};

use super::drive::{self, Method, Updates};
use super::generate;
use super::oracle;
use crate::hard::Terms;
use crate::support::{Route, assert_same_bits, open, portable_options};

const BINDING_WORDS: usize = 1 << 12;

fn small_bindings() -> &'static Context {
    static GPU: LazyLock<Context> = LazyLock::new(|| {
        let max_storage_buffer_binding_size = 4 * BINDING_WORDS as u64;
        let limits = wgpu::Limits { max_storage_buffer_binding_size, ..Default::default() };
        open(Options { limits: Some(limits), ..portable_options() })
    });
    &GPU
}

fn check_streamed<T: Number, R: Reduction<T>>(
    method: Method,
    indices: &[u32],
    values: &[T],
    targets: usize,
) {
    let width = values.len() / indices.len();
    let old = generate::words(&mut Rng::with_seed(1), targets * width);
    let expected = oracle::by_index::<T, R>(&old, indices, values, width);
    for route in [Route::Blocking, Route::Async] {
        let results = drive::by_index::<T, R>(
            small_bindings(),
            method,
            route,
            &old,
            Updates { indices, values, width },
        );
        assert_same_bits(&results, &expected, (method, route, indices.len(), targets, width));
    }
}

#[test]
fn chunks_and_bands_may_end_anywhere_in_a_row() {
    let mut rng = Rng::with_seed(2);
    let shapes = [
        (BINDING_WORDS + 1, 5, 1),
        (9000, 1000, 1),
        (3000, 300, 3),
        (3, 2, BINDING_WORDS + 5),
        (50, 5000, 1),
    ];
    for (updates, targets, width) in shapes {
        let mut indices = generate::indices(&mut rng, updates, targets);
        indices[updates - 2] = targets as u32;
        let values = Terms::Banded.draw(&mut rng, updates * width);
        check_streamed::<f32, Sum>(Method::Chosen, &indices, &values, targets);
        // In order, so that most bands skip most chunks.
        indices.sort_unstable();
        check_streamed::<f32, Mean>(Method::Chosen, &indices, &values, targets);
        check_streamed::<i32, Max>(
            Method::Chosen,
            &indices,
            bytemuck::cast_slice(&values),
            targets,
        );
    }
}

#[test]
fn a_streamed_sum_is_rounded_only_once() {
    let mut terms = vec![0.0; 3 * BINDING_WORDS];
    (terms[0], terms[1], terms[BINDING_WORDS], terms[3 * BINDING_WORDS - 1]) =
        (1e30, 1.0, 1e-30, -1e30);
    let mut sums = [-1.0];
    IndexSum::new(small_bindings()).run(&mut sums, &vec![0; terms.len()], &terms).unwrap();
    assert_eq!(sums, [1e-30]);
    let offsets = [0, terms.len() as u32];
    assert_eq!(
        drive::by_segment::<f32, Sum>(small_bindings(), Route::Blocking, &offsets, &terms, 1),
        [1.0]
    );
}

#[test]
fn a_bad_index_in_the_last_chunk_leaves_every_band_unchanged() {
    let mut indices: Vec<u32> = (0..9000).map(|at| at % 1000).collect();
    indices[8999] = 1000;
    let mut sums = [1.0; 1000];
    let refused = IndexSum::new(small_bindings()).run(&mut sums, &indices, &[1.0f32; 9000]);
    assert_eq!(refused, Err(Error::IndexPastEnd { position: 8999, index: 1000, targets: 1000 }));
    assert_eq!(sums, [1.0; 1000]);
    check_streamed::<f32, Mean>(Method::Chosen, &indices, &[1.0; 9000], 0);
}

#[test]
fn counts_are_streamed() {
    let indices: Vec<u32> = (0..15_000).map(|at| at % 5000).collect();
    let counts = drive::count_by_index(
        small_bindings(),
        Method::Chosen,
        Route::Blocking,
        &[1; 5000],
        &indices,
    );
    assert_eq!(counts, [4; 5000]);
    let lengths: Vec<u32> = (0..9000).map(|at| at * 7 % 1000).collect();
    assert_eq!(
        SegmentCount::new(small_bindings()).run(&generate::offsets(3, lengths.clone())).unwrap(),
        lengths
    );
}

#[test]
fn a_plan_takes_wide_rows_a_few_columns_at_a_time() {
    let mut rng = Rng::with_seed(3);
    for targets in [40, 1300] {
        let indices = generate::indices(&mut rng, 1000, targets);
        let values = Terms::Banded.draw(&mut rng, 1000 * 10);
        check_streamed::<f32, Sum>(Method::Planned, &indices, &values, targets);
        check_streamed::<f32, Mean>(Method::Planned, &indices, &values, targets);
    }
}

#[test]
fn segments_go_in_batches_and_longer_ones_are_streamed() {
    let mut rng = Rng::with_seed(4);
    let whole = BINDING_WORDS as u32;
    let long = [whole - 1, whole, 0, 2 * whole + 1, 700];
    let mixed = generate::offsets(5, (0..5000).map(|at| at % 3).chain(long).chain([2; 9]));
    for (offsets, width) in [(&mixed[..], 1), (&mixed[4000..], 3), (&[0, 0, 2], BINDING_WORDS + 1)]
    {
        let values =
            Terms::Banded.draw(&mut rng, (offsets[offsets.len() - 1] as usize + 1) * width);
        let sums = drive::by_segment::<f32, Sum>(
            small_bindings(),
            Route::Blocking,
            offsets,
            &values,
            width,
        );
        assert_same_bits(&sums, &oracle::by_segment::<f32, Sum>(offsets, &values, width), width);
        let means =
            drive::by_segment::<f32, Mean>(small_bindings(), Route::Async, offsets, &values, width);
        assert_same_bits(&means, &oracle::by_segment::<f32, Mean>(offsets, &values, width), width);
    }
}

#[test]
fn memory_stays_under_the_budget() {
    const BUDGET: u64 = 4 << 20;
    let gpu = open(portable_options());
    gpu.set_memory_budget(BUDGET).unwrap();
    let (updates, targets) = (1_200_000, 100_000);
    let indices: Vec<u32> = (0..updates).map(|at| at / 12).collect();
    let values = vec![0.25; updates as usize];

    let means = drive::by_index::<f32, Mean>(
        &gpu,
        Method::Chosen,
        Route::Blocking,
        &vec![0.0; targets],
        Updates::single(&indices, &values),
    );
    assert_same_bits(&means, &values[..targets], "means");
    let offsets = generate::offsets(0, std::iter::repeat_n(4, 100_000).chain([800_000]));
    let sums = drive::by_segment::<f32, Sum>(&gpu, Route::Blocking, &offsets, &values, 1);
    assert_same_bits(&sums, &[vec![1.0; 100_000], vec![200_000.0]].concat(), "segments");
    let rows = Updates { indices: &indices[..12_000], values: &values, width: 100 };
    let sums = drive::by_index::<f32, Sum>(
        &gpu,
        Method::Planned,
        Route::Blocking,
        &vec![0.0; targets],
        rows,
    );
    assert_same_bits(&sums, &vec![3.0; targets], "planned");

    let peak = unstable::memory_use(&gpu).peak_pooled_bytes;
    assert!((BUDGET / 4..=BUDGET).contains(&peak), "{peak} bytes");
}
