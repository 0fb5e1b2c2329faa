//! No variant reads or writes outside its arrays, whatever the indices and offsets.

use std::collections::HashSet;

use fastrand::Rng;
use rankfold::sum::{Max, Mean, Number, Reduction, Sum};
use rankfold::unstable::{self, Variant, knobs, tuned};
use rankfold::{
    Argsort, Context, Edge, Rank, Rounded, Shape, Sort, SortPairs, StackOf, Ties, TopK, UnsignedKey,
};

use super::indices::{checked, stray};
use super::subgroups::emulated;
use crate::differential::{Draw, FAMILIES};
use crate::hard;
use crate::order::inputs::{self, Pattern};
use crate::order::oracle::{Direction, Layout, TestKey};
use crate::order::runner::{self, check_ranks, check_sorts};
use crate::order::spreads;
use crate::sums::any_type::{Case, TYPED};
use crate::sums::drive::{self, Method, Updates};
use crate::sums::generate;
use crate::sums::oracle;
use crate::support::{Guarded, Route, assert_same_bits, submit, without_guards};
use crate::trim::calls::{Call, Long, Sets, shape};
use crate::trim::oracle::{Average, Cut, Neighbourhood, Window};
use crate::trim::samples::{EDGES, TestSample};

/// Arrays start on a boundary on the first, and usually at an awkward offset on the second.
const ROUTES: [Route; 2] = [Route::Blocking, Route::Recorded];

#[test]
fn a_planted_stray_is_caught_in_a_buffer_and_in_workgroup_memory() {
    let sort = |gpu: &Context| {
        Sort::<u32>::new(gpu).run(&mut [0; 100]).unwrap();
        stray(gpu).map(|stray| stray.split(" in Variant(Sort(MergeSort").next().unwrap().to_owned())
    };
    assert_eq!(sort(&super::open(checked, None)), None);
    let unclamped = |name: &str, wgsl: String| {
        checked(name, wgsl.replace("max(team.len, 1u) - 1u", "team.len"))
    };
    assert_eq!(sort(&super::open(unclamped, None)).as_deref(), Some("keys[100]"));
    let short = |name: &str, wgsl: String| {
        checked(name, wgsl.replace("<Key, TILE + 1u>", "<Key, TILE - 1u>"))
    };
    assert_eq!(sort(&super::open(short, None)).as_deref(), Some("tile[2303]"));
}

fn bad_offsets(len: usize) -> Vec<Vec<u32>> {
    let (mut rng, len) = (Rng::with_seed(1), len as u32);
    let nearby = (0..200).map(|_| rng.u32(..len + 9)).collect();
    let past_the_end = vec![0, len / 2, len + 1, u32::MAX];
    vec![
        generate::words(&mut rng, 200),
        [0, len].repeat(100),
        nearby,
        past_the_end,
        vec![u32::MAX; 3],
    ]
}

/// Every kernel of the radix sort that this context's subgroups lead to.
fn long_sorts(gpu: &Context) {
    fn of<K: TestKey>(gpu: &Context) {
        let keys = inputs::keys::<K>(Pattern::Random, 10_244, 1);
        check_sorts(gpu, Route::Blocking, &keys, &Layout::Whole, Direction::UP);
        check_sorts(gpu, Route::Recorded, &keys, &Layout::Counted(u32::MAX), Direction::DOWN);
    }
    /// One pass ends on the wrong side, so that a move comes first.
    fn moving<K: UnsignedKey + TestKey>(gpu: &Context) {
        let keys = inputs::keys::<K>(Pattern::Random, 10_001, 2);
        Sort::new(gpu).key_bits(8).run(&mut keys.clone()).unwrap();
        runner::pairs(gpu, Route::Recorded, &SortPairs::new(gpu).key_bits(8), &keys);
    }
    let gpu = &tuned(gpu, &[(knobs::order::RADIX_SCAN_TILES, 3)]);
    [of::<u32>, of::<f32>, of::<u64>, of::<f64>, moving::<u32>, moving::<u64>]
        .iter()
        .for_each(|run| run(gpu));
}

fn distribution_sorts<K: TestKey>(gpu: &Context) {
    let sizes = [
        (knobs::order::DISTRIBUTION_KIB, 16),
        (knobs::order::LONG_BATCHES, 0),
        (knobs::order::LONG_BATCHES, 1),
    ];
    for (turn, size) in sizes.into_iter().enumerate() {
        let gpu = &tuned(&spreads::unsuspecting(gpu), &[size]);
        let mut keys = spreads::drawn(12_001, |rng| {
            bytemuck::pod_read_unaligned(&rng.u64(..).to_le_bytes()[..size_of::<K>()])
        });
        for copies in [1, 400, 4000] {
            keys = spreads::among::<K>(keys.clone(), &vec![keys[0]; copies]);
            for count in [0, 1, u32::MAX] {
                check_sorts(gpu, ROUTES[turn % 2], &keys, &Layout::Counted(count), Direction::UP);
            }
        }
    }
}

fn short_sorts<K: TestKey>(gpu: &Context) {
    for (len, route) in
        [8, 31, 1000, 3001, 9216].into_iter().flat_map(|len| ROUTES.map(|route| (len, route)))
    {
        let keys = inputs::keys::<K>(Pattern::Random, 2 * len, 1);
        let ends = vec![1, 3, len as u32, 2 * len as u32 - 1];
        for layout in
            [Layout::Along(Shape::frames(len, 2)), Layout::Rows(len), Layout::Segments(ends)]
        {
            check_sorts(gpu, route, &keys, &layout, Direction::UP);
            check_ranks(gpu, route, &keys, &layout, false, Ties::Dense);
        }
        runner::top_k(gpu, route, &TopK::new(gpu, 7), &keys, 7);
    }
}

fn sorts_with_bad_offsets<K: TestKey>(gpu: &Context) {
    let keys = Guarded::new(gpu, &inputs::keys::<K>(Pattern::Random, 20_001, 1));
    let words = Guarded::<u32>::output(gpu, 20_001);
    for offsets in bad_offsets(20_001) {
        let offsets = &Guarded::new(gpu, &offsets).array;
        let record = |encoder: &mut _| {
            SortPairs::new(gpu).segments_from(offsets).record(
                encoder,
                &keys.array,
                &words.array,
            )?;
            Argsort::new(gpu).segments_from(offsets).record(encoder, &keys.array, &words.array)?;
            Rank::new(gpu).ties(Ties::Dense).segments_from(offsets).record(
                encoder,
                &keys.array,
                &words.array,
            )?;
            Rank::new(gpu).segments_from(offsets).record(encoder, &keys.array, &words.array)
        };
        submit(gpu, record).unwrap();
    }
}

fn sums<T: Number, R: Reduction<T>>(gpu: &Context) {
    let (mut rng, large) = (Rng::with_seed(1), tuned(gpu, &[(knobs::sum::LARGE_TABLE_KIB, 32)]));
    let small = tuned(gpu, &[(knobs::sum::LARGE_TABLE_KIB, u32::MAX)]);
    let narrow = tuned(gpu, &[(knobs::sum::RANGES_KIB, 32)]);
    let stretching = tuned(gpu, &[(knobs::sum::FEW_UPDATES, 0), (knobs::sum::PIECE_THREADS, 16)]);
    for (updates, targets, width) in
        [(8192, 300_000, 1), (100, 9, 1), (4000, 7, 3), (901, 5000, 1), (200, 300, 67), (5, 0, 1)]
    {
        let mut indices = generate::indices(&mut rng, updates, targets.max(1));
        indices[..3].copy_from_slice(&[targets as u32, u32::MAX, 1 << 31]);
        let (old, values) = (
            generate::words(&mut rng, targets * width),
            generate::words(&mut rng, updates * width),
        );
        let expected = oracle::by_index::<T, R>(&old, &indices, &values, width);
        let others = [
            (Method::Digits, &large),
            (Method::Ranges, gpu),
            (Method::Ranges, &narrow),
            (Method::Sorted, &stretching),
        ];
        for (method, gpu) in drive::methods(updates).map(|method| (method, &small)).chain(others) {
            for route in ROUTES {
                let updates = Updates { indices: &indices, values: &values, width };
                assert_same_bits(
                    &drive::by_index::<T, R>(gpu, method, route, &old, updates),
                    &expected,
                    method,
                );
            }
        }
        for offsets in bad_offsets(updates) {
            for gpu in [gpu, &stretching] {
                drive::by_segment::<T, R>(gpu, Route::Recorded, &offsets, &values, width);
            }
        }
    }
}

fn sums_of_any_type(gpu: &Context) {
    let mut rng = Rng::with_seed(1);
    for (turn, typed) in TYPED.iter().enumerate() {
        let gpu = &tuned(gpu, &[(knobs::sum::LARGE_TABLE_KIB, [32, u32::MAX][turn % 2])]);
        let rules = typed.with_any_options(&mut rng);
        let (values, old) =
            (&hard::bits(&mut rng, rules.value, 2700), hard::bits(&mut rng, rules.result, 2703));
        let mut indices = generate::indices(&mut rng, 900, 901);
        indices[..3].copy_from_slice(&[901, u32::MAX, 1 << 31]);
        let case = Case { gpu, route: Route::Recorded, rules, width: 3, values };
        drive::methods(900).for_each(|method| typed.check_by_index(&case, method, &old, &indices));
        (typed.by_segment)(&case, &bad_offsets(900)[turn % 5]);
    }
}

fn statistics<T: TestSample>(gpu: &Context) {
    let (mut rng, trimmed) = (Rng::with_seed(1), Average::Trimmed(Cut::Fractions(0.1, 0.2)));
    let mut check = |gpu, sets, average, len| {
        let (call, samples) = (Call::new(sets, average).min_count(1), T::draw(&mut rng, len));
        for route in ROUTES {
            call.verify(&samples, &call.run(gpu, route, &samples).unwrap(), 101);
        }
    };
    for depth in [1, 7, 16, 31, 48, 63, 100, 127, 128, 129, 193, 2000, 20_000] {
        check(gpu, Sets::Stacks([1, depth, 3]), trimmed, 3 * depth);
        check(gpu, Sets::Stacks([5, depth, 1]), trimmed, 5 * depth);
    }
    for (turn, window) in [1, 8, 9, 16, 25, 32, 36, 49, 64, 65, 5000].into_iter().enumerate() {
        check(
            gpu,
            Sets::Rolling([1, 6001, 2], Window::trailing(window, EDGES[turn % 6])),
            trimmed,
            12_002,
        );
    }
    for (turn, sides) in
        [[3, 3], [2, 7], [9, 9], [80, 3], [5, 5], [101, 101]].into_iter().enumerate()
    {
        check(gpu, Sets::Image([70, 61, 3], Window::centered(sides, EDGES[turn])), trimmed, 12_810);
    }
    check(gpu, Sets::Rolling([3, 2, 1], Window::trailing(70, Edge::Mirror)), trimmed, 6);
    let streaming = tuned(gpu, &[(knobs::trim::SORTED_SEGMENT, 3000)]);
    check(&streaming, Sets::Segments(vec![1, 1, 700, 9000]), trimmed, 9001);

    let (mad, clipped) = (Average::Mad, Average::clipped(2.0, 2.0));
    for depth in [7, 16, 31, 64, 100, 128, 129, 5000] {
        check(gpu, Sets::Stacks([1, depth, 3]), clipped, 3 * depth);
        check(gpu, Sets::Stacks([3, depth, 1]), mad, 3 * depth);
    }
    check(&streaming, Sets::Segments(vec![1, 1, 700, 9000]), clipped, 9001);
    check(gpu, Sets::Groups(70, Long((0..9000).map(|at| at % 71).collect())), mad, 9000);
    for (average, edge) in [(mad, Edge::Wrap), (Average::Median, Edge::Missing)] {
        let footprint = Some((0..105).map(|cell| cell % 4 != 1).collect());
        let window = Neighbourhood { footprint, ..Neighbourhood::centered(&[3, 5, 1, 7], edge) };
        check(gpu, Sets::Filter(vec![9, 11, 2, 13], window), average, 2574);
    }
    check(
        gpu,
        Sets::Rolling([300, 3, 1], Window::trailing(900, Edge::Constant(7.0))),
        trimmed,
        900,
    );

    let samples = T::draw(&mut rng, 9000);
    for depth in [7, 16, 31, 48, 63, 100, 127, 900] {
        let (dimensions, ones) = ([1, depth, 10], vec![1.0; depth]);
        let scaled =
            StackOf::<T>::new(gpu, trimmed).scale(&vec![crate::exact::from_bits(0); depth]);
        scaled.run(&samples[..10 * depth], shape(dimensions)).unwrap();
        let weighted =
            Call { weights: Some(Long(ones)), ..Call::new(Sets::Stacks(dimensions), trimmed) };
        let mask = Some(Long((0..10 * depth).map(|at| at % 3 == 0).collect()));
        Call { mask, ..weighted }
            .min_count(1)
            .run(gpu, Route::Recorded, &samples[..10 * depth])
            .unwrap();
    }
    for offsets in bad_offsets(9000) {
        for call in [
            Call::new(Sets::Segments(offsets.clone()), trimmed),
            Call::new(Sets::Segments(offsets), clipped).every_measure(),
        ] {
            call.min_count(1).run(gpu, Route::Recorded, &samples).unwrap();
        }
    }
}

fn packed_medians<T: TestSample + Rounded<T>>(gpu: &Context) {
    let samples = T::draw(&mut Rng::with_seed(1), 21 * 37);
    for side in [3, 5] {
        let call = Call::new(
            Sets::Image([21, 37, 1], Window::centered([side; 2], Edge::Wrap)),
            Average::Median,
        );
        call.verify(&samples, &call.run_as::<T, T>(gpu, Route::Recorded, &samples).unwrap(), 1);
    }
}

#[test]
#[ignore = "it compiles every variant: the stage `rewritten` runs it"]
fn no_variant_strays() {
    let gpu = &super::open(checked, None);
    let sweeps = [
        short_sorts::<f32>,
        short_sorts::<u64>,
        distribution_sorts::<i32>,
        distribution_sorts::<u64>,
        sorts_with_bad_offsets::<f32>,
        sorts_with_bad_offsets::<u64>,
        sums::<f32, Sum>,
        sums::<f32, Mean>,
        sums::<i32, Mean>,
        sums::<u32, Max>,
        statistics::<f32>,
        statistics::<u8>,
        statistics::<f64>,
        packed_medians::<u8>,
        packed_medians::<i16>,
        sums_of_any_type,
        short_sorts::<i8>,
    ];
    sweeps.iter().for_each(|sweep| sweep(gpu));
    // Loads of whole vectors must stop short of a buffer's end.
    without_guards(|| [sums::<f32, Sum>, statistics::<f32>].iter().for_each(|sweep| sweep(gpu)));
    let draw = |seed: usize| {
        let (route, rng) = (ROUTES[seed / 4 % 2], Rng::with_seed(seed as u64).fork());
        Draw { gpu, route, rng, most: 20_000 }
    };
    (0..80).for_each(|seed| FAMILIES[seed % 4](&mut draw(seed)));
    (0..200).for_each(|seed| crate::blocks::random::check(&mut draw(seed)));
    let tables = [0, u32::MAX].map(|kib| tuned(gpu, &[(knobs::sum::LARGE_TABLE_KIB, kib)]));
    for (seed, gpu) in (0..240).zip(tables.iter().cycle()) {
        crate::sums::sources::check(&mut Draw { gpu, most: 3000, ..draw(seed) });
    }
    let call = crate::tour::Call { gpu, way: crate::tour::Way::Recorded, len: 999 };
    pollster::block_on(crate::tour::blocks::own_kernel(call)).unwrap();

    // Each way to rank digits: with none of the subgroups that the device has, and with others.
    let width = gpu.adapter_info().subgroup_max_size;
    let mut contexts = vec![gpu.clone()];
    contexts.extend([(1, 1), (4, width), (4, 128)].map(|sizes| super::open(checked, Some(sizes))));
    if width != 32 {
        contexts.push(super::open(
            |name, wgsl| checked(name, emulated::<32>(name, wgsl)),
            Some((32, 32)),
        ));
    }
    let mut ran = HashSet::new();
    for gpu in &contexts {
        long_sorts(gpu);
        assert_eq!(stray(gpu), None);
        assert_ne!(unstable::subgroup_sorts_work(gpu), Some(false));
        ran.extend(unstable::compiled(gpu).into_iter().map(|(variant, _)| variant));
    }
    let room = gpu.device().limits().max_compute_workgroup_storage_size;
    let fits = |variant: &Variant| crate::variants::workgroup_bytes(*variant) <= room;
    let left_out = Vec::from_iter(
        Variant::all().into_iter().filter(|variant| !ran.contains(variant)).filter(fits),
    );
    assert_eq!(left_out, []);
}
