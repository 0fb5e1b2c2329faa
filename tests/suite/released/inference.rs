//! What a program may leave to inference. A new implementor or a looser signature can change that
//! silently, or break a later call such as `sqrt`, though every released signature still holds.
//!
//! Nothing here may name an element type before it is checked: no turbofish, suffix or annotation.

use std::any::{type_name, type_name_of_val};

use rankfold::{Argsort, Rank, RankSort, Sort, SortPairs, TopK};
use rankfold::{Edge, ImageFilter, Rolling, SegmentStatistic, Stack, Statistic, Trim};
use rankfold::{Error, GpuArray, Result, Shape, Skipped};
use rankfold::{IndexCount, IndexMax, IndexMean, IndexMin, IndexSum};
use rankfold::{SegmentCount, SegmentMax, SegmentMean, SegmentMin, SegmentSum};

use crate::support::{portable, submit, wait};

/// Compares types when the test runs, so that the expected one cannot guide inference.
#[track_caller]
fn assert_type<Expected>(value: &impl Sized) {
    assert_eq!(type_name_of_val(value), type_name::<Expected>());
}

/// Runs a check once for each operation, so that each is inferred on its own.
macro_rules! for_each {
    ($name:ident in [$($operation:ident),*] $check:block) => {$({
        use $operation as $name;
        $check
    })*};
}

#[test]
fn float_values_by_index_are_f32() -> Result<()> {
    let gpu = portable();
    for_each!(Reduce in [IndexSum, IndexMean, IndexMin, IndexMax] {
        let (mut results, values) = ([4.0], [0.0]);
        Reduce::new(gpu).run(&mut results, &[0], &values)?;
        assert_type::<[f32; 2]>(&[results[0].sqrt(), values[0].sqrt()]);

        let mut results = [4.0];
        wait(Reduce::new(gpu).width(1).skip_bad().run_async(&mut results, &[0], &[0.0]))?;
        assert_type::<f32>(&results[0].sqrt());

        let (reduce, mut results) = (Reduce::new(gpu), [4.0]);
        reduce.run_planned(&mut results, &reduce.plan(&[0], 1)?, &[0.0])?;
        assert_type::<f32>(&results[0].sqrt());

        let (results, indices, values) = (gpu.zeros(1)?, gpu.upload(&[0])?, gpu.upload(&[4.0])?);
        submit(gpu, |encoder| Reduce::new(gpu).record(encoder, &results, &indices, &values))?;
        assert_type::<f32>(&gpu.read(&results)?[0].sqrt());
        assert_type::<(GpuArray<u32>, GpuArray<f32>)>(&(indices, values));
    });
    Ok(())
}

#[test]
fn integer_values_by_index_are_i32() -> Result<()> {
    let gpu = portable();
    for_each!(Reduce in [IndexSum, IndexMin, IndexMax] {
        let mut results = [0];
        Reduce::new(gpu).run(&mut results, &[0], &[1])?;
        assert_type::<[i32; 1]>(&results);
    });
    let (mut means, values) = ([0.0], [4]);
    IndexMean::new(gpu).run(&mut means, &[0], &values)?;
    assert_type::<f32>(&means[0].sqrt());
    assert_type::<[i32; 1]>(&values);
    Ok(())
}

#[test]
fn the_results_or_the_values_alone_choose_the_type_by_index() -> Result<()> {
    let gpu = portable();
    for_each!(Reduce in [IndexSum, IndexMin, IndexMax] {
        let (mut results, values) = ([Default::default()], [Default::default()]);
        Reduce::new(gpu).run(&mut results, &[0], &[u32::MAX])?;
        Reduce::new(gpu).run(&mut [u32::MAX], &[0], &values)?;
        assert_type::<([u32; 1], [u32; 1])>(&(results, values));
    });
    Ok(())
}

#[test]
fn float_values_by_segment_are_f32() -> Result<()> {
    let gpu = portable();
    for_each!(Reduce in [SegmentSum, SegmentMean, SegmentMin, SegmentMax] {
        let values = [4.0];
        let results = Reduce::new(gpu).run(&[0, 1], &values)?;
        assert_type::<[f32; 2]>(&[results[0].sqrt(), values[0].sqrt()]);
        assert_type::<f32>(&wait(Reduce::new(gpu).width(1).run_async(&[0, 1], &[4.0]))?[0].sqrt());

        let mut results = [0.0];
        Reduce::new(gpu).run_into(&[0, 1], &[4.0], &mut results)?;
        assert_type::<f32>(&results[0].sqrt());

        let (offsets, values, results) = (gpu.upload(&[0, 1])?, gpu.upload(&[4.0])?, gpu.zeros(1)?);
        submit(gpu, |encoder| Reduce::new(gpu).record(encoder, &offsets, &values, &results))?;
        assert_type::<f32>(&gpu.read(&results)?[0].sqrt());
        assert_type::<(GpuArray<u32>, GpuArray<f32>)>(&(offsets, values));
    });
    Ok(())
}

#[test]
fn integer_values_by_segment_are_i32() -> Result<()> {
    let gpu = portable();
    for_each!(Reduce in [SegmentSum, SegmentMin, SegmentMax] {
        assert_type::<Vec<i32>>(&Reduce::new(gpu).run(&[0, 1], &[1])?);
    });
    let values = [4];
    assert_type::<f32>(&SegmentMean::new(gpu).run(&[0, 1], &values)?[0].sqrt());
    assert_type::<[i32; 1]>(&values);
    Ok(())
}

#[test]
fn counts_indices_and_offsets_are_u32() -> Result<()> {
    let gpu = portable();
    let (mut counts, indices, offsets, report) = ([0], [0], [0, 1], [0, 0]);
    IndexCount::new(gpu).run(&mut counts, &indices)?;
    assert_type::<[u32; 2]>(&[counts[0].pow(2), indices[0].pow(2)]);
    assert_type::<u32>(&SegmentCount::new(gpu).run(&offsets)?[0].pow(2));
    assert_type::<u32>(&offsets[0].pow(2));
    assert_eq!(Skipped::from(report).first, None);
    assert_type::<[u32; 2]>(&report);
    Ok(())
}

#[test]
fn float_samples_are_f32() -> Result<()> {
    let (gpu, shape) = (portable(), Shape::flat(1));
    macro_rules! every_route {
        ($($operation:expr),*) => {$(
            let samples = [4.0];
            let results = $operation.run(&samples, shape)?;
            assert_type::<[f32; 2]>(&[results[0].sqrt(), samples[0].sqrt()]);
            assert_type::<f32>(&wait($operation.run_async(&[4.0], shape))?[0].sqrt());

            let (mut results, mut counts) = ([0.0], [0]);
            $operation.run_into(&[4.0], shape, &mut results, None)?;
            $operation.run_into(&[4.0], shape, &mut [0.0], Some(&mut counts))?;
            assert_type::<(f32, u32)>(&(results[0].sqrt(), counts[0].pow(2)));

            let (samples, results) = (gpu.upload(&[4.0])?, gpu.zeros(1)?);
            submit(gpu, |encoder| $operation.record(encoder, &samples, shape, &results, None))?;
            assert_type::<f32>(&gpu.read(&results)?[0].sqrt());
            assert_type::<GpuArray<f32>>(&samples);

            let read = |_, band: &mut [_]| {
                band.fill(4.0);
                assert_type::<f32>(&band[0]);
                Ok::<_, Error>(())
            };
            $operation.run_banded(shape, read, |_, results, counts| {
                assert_type::<(f32, u32)>(&(results[0].sqrt(), counts[0].pow(2)));
                Ok(())
            })?;
        )*};
    }
    every_route!(
        Stack::new(gpu, Trim::counts(0, 0)),
        Rolling::new(gpu, 1, Statistic::Median).centered(),
        ImageFilter::new(gpu, [1, 1], Trim::fraction(0.1)).edge(Edge::Constant(0.0))
    );
    Ok(())
}

#[test]
fn float_samples_in_segments_are_f32() -> Result<()> {
    let gpu = portable();
    let samples = [4.0];
    let results = SegmentStatistic::new(gpu, Statistic::Median).run(&[0, 1], &samples)?;
    assert_type::<[f32; 2]>(&[results[0].sqrt(), samples[0].sqrt()]);

    let mut results = [0.0];
    SegmentStatistic::new(gpu, Statistic::Median).run_into(&[0, 1], &[4.0], &mut results, None)?;
    assert_type::<f32>(&results[0].sqrt());

    let (offsets, samples, results) = (gpu.upload(&[0, 1])?, gpu.upload(&[4.0])?, gpu.zeros(1)?);
    let medians = SegmentStatistic::new(gpu, Statistic::Median);
    submit(gpu, |encoder| medians.record(encoder, &offsets, &samples, &results, None))?;
    assert_type::<f32>(&gpu.read(&results)?[0].sqrt());
    assert_type::<GpuArray<f32>>(&samples);
    Ok(())
}

#[test]
fn integer_samples_choose_the_type_and_give_f32() -> Result<()> {
    let (gpu, shape, median) = (portable(), Shape::flat(1), Statistic::Median);
    let (scale, offset) = ([1.0], [0.0]);
    let roots = [
        Stack::new(gpu, median).scale(&scale).offset(&offset).run(&[u16::MAX], shape)?[0].sqrt(),
        Rolling::new(gpu, 1, median).run(&[i16::MAX], shape)?[0].sqrt(),
        ImageFilter::new(gpu, [1, 1], median).run(&[u8::MAX], shape)?[0].sqrt(),
        SegmentStatistic::new(gpu, median).run(&[0, 1], &[u16::MAX])?[0].sqrt(),
    ];
    assert_type::<[f32; 4]>(&roots);
    assert_type::<(f32, f32)>(&(scale[0].sqrt(), offset[0].sqrt()));
    Ok(())
}

/// Keys may be `f32` or `f64`, so Rust's own defaults decide.
#[test]
fn float_keys_are_f64_and_integer_keys_i32() -> Result<()> {
    let gpu = portable();
    macro_rules! every_operation {
        ($($key:literal is $type:ty),*) => {$(
            for_each!(InPlace in [Sort, RankSort] {
                let mut keys = [$key];
                InPlace::new(gpu).descending().run(&mut keys)?;
                assert_type::<[$type; 1]>(&keys);
            });
            let (for_argsort, for_rank_sort, for_rank, mut for_pairs) = ([$key], [$key], [$key], [$key]);
            assert_type::<u32>(&Argsort::new(gpu).run(&for_argsort)?[0].pow(2));
            assert_type::<u32>(&RankSort::new(gpu).argsort().run(&for_rank_sort)?[0].pow(2));
            assert_type::<f64>(&Rank::new(gpu).run(&for_rank)?[0].sqrt());
            SortPairs::new(gpu).run(&mut for_pairs, &mut [u32::MAX])?;
            assert_type::<([$type; 1], [$type; 1])>(&(for_argsort, for_rank_sort));
            assert_type::<([$type; 1], [$type; 1])>(&(for_rank, for_pairs));
            assert_type::<(Vec<$type>, Vec<u32>)>(&TopK::new(gpu, 1).run(&[$key])?);
            assert_type::<GpuArray<$type>>(&gpu.upload(&[$key])?);
        )*};
    }
    every_operation!(1.0 is f64, 1 is i32);
    Ok(())
}

#[test]
fn float_payloads_are_f32_and_integer_payloads_i32() -> Result<()> {
    let gpu = portable();
    let (mut floats, mut integers) = ([4.0], [4]);
    SortPairs::new(gpu).run(&mut [1], &mut floats)?;
    SortPairs::new(gpu).run(&mut [1], &mut integers)?;
    assert_type::<(f32, [i32; 1])>(&(floats[0].sqrt(), integers));

    let (keys, payloads) = (gpu.upload(&[1])?, gpu.upload(&[4.0])?);
    submit(gpu, |encoder| SortPairs::new(gpu).record(encoder, &keys, &payloads))?;
    assert_type::<f32>(&gpu.read(&payloads)?[0].sqrt());
    Ok(())
}

#[test]
fn the_outputs_of_an_order_take_their_types_from_the_call() -> Result<()> {
    let gpu = portable();
    let (mut order, mut ranks, mut values, mut places) = ([0], [0.0], [0.0], [0]);
    Argsort::new(gpu).run_into(&[f32::MAX], &mut order)?;
    Rank::new(gpu).run_into(&[f32::MAX], &mut ranks)?;
    TopK::new(gpu, 1).run_into(&[f32::MAX], &mut values, &mut places)?;
    assert_type::<(u32, f64)>(&(order[0].pow(2), ranks[0].sqrt()));
    assert_type::<(f32, u32)>(&(values[0].sqrt(), places[0].pow(2)));

    let (keys, order, ranks) = (gpu.upload(&[f32::MAX])?, gpu.zeros(1)?, gpu.zeros(1)?);
    submit(gpu, |encoder| Argsort::new(gpu).record(encoder, &keys, &order))?;
    submit(gpu, |encoder| Rank::new(gpu).record(encoder, &keys, &ranks))?;
    assert_type::<(GpuArray<u32>, GpuArray<u32>)>(&(order, ranks));
    Ok(())
}
