//! GPU arrays and transfers.

use rankfold::unstable::{self, knobs};
use rankfold::{Error, GpuArray, wgpu};

use crate::support::{assert_same_bits, buffer, portable, wait};

#[test]
fn any_range_of_bytes_reads_back_across_staging_buffers() {
    let gpu = unstable::tuned(portable(), &[(knobs::host::STAGING_KIB, 64)]);
    let mut data = vec![0u8; 400_003];
    fastrand::Rng::with_seed(1).fill(&mut data);
    let array = gpu.upload(&data).unwrap();
    for range in [0..0, 0..1, 1..2, 3..65_539, 0..65_536, 0..65_537, 2..400_003, 0..400_003] {
        let read = wait(gpu.read_async(&array.slice(range.clone()).unwrap())).unwrap();
        assert_same_bits(&read, &data[range.clone()], range);
    }
}

#[test]
fn a_large_array_is_copied_by_several_threads() {
    let data: Vec<u32> = (0..5_000_001).collect();
    assert_same_bits(&portable().read(&portable().upload(&data).unwrap()).unwrap(), &data, "data");
}

#[test]
fn writing_never_touches_a_neighbour() {
    let gpu = portable();
    let array = gpu.zeros::<u16>(5).unwrap();
    gpu.write(&array, &[1, 2, 3, 4, 5]).unwrap();
    gpu.write(&array.slice(2..4).unwrap(), &[8, 9]).unwrap();
    assert_eq!(
        gpu.write(&array.slice(1..3).unwrap(), &[0, 0]),
        Err(Error::Misaligned { offset: 2, alignment: 4 })
    );
    assert_eq!(
        gpu.write(&array.slice(..3).unwrap(), &[0; 3]),
        Err(Error::Misaligned { offset: 6, alignment: 4 })
    );
    assert_eq!(
        gpu.write(&array, &[0]),
        Err(Error::LengthMismatch { name: "data", actual: 1, expected: 5 })
    );
    assert_eq!(gpu.read(&array).unwrap(), [1, 2, 8, 9, 5]);
}

#[test]
fn a_range_must_lie_in_a_usable_buffer() {
    let storage = buffer(portable(), 64, wgpu::BufferUsages::STORAGE);
    let wrap = |offset, len| GpuArray::<f32>::from_buffer(&storage, offset, len);
    assert_eq!(wrap(2, 1).unwrap_err(), Error::Misaligned { offset: 2, alignment: 4 });
    assert_eq!(wrap(4, 16).unwrap_err(), Error::OutOfRange { start: 4, end: 68, len: 64 });
    assert!(matches!(wrap(4, usize::MAX), Err(Error::OutOfRange { .. })));
    assert_eq!(
        wrap(0, 4).unwrap().slice(2..=4).unwrap_err(),
        Error::OutOfRange { start: 2, end: 5, len: 4 }
    );
    assert_eq!(
        portable().read(&wrap(0, 4).unwrap()),
        Err(Error::MissingUsage { usage: "COPY_SRC" })
    );
    let vertices =
        GpuArray::<f32>::from_buffer(&buffer(portable(), 64, wgpu::BufferUsages::VERTEX), 0, 1);
    assert_eq!(vertices.unwrap_err(), Error::MissingUsage { usage: "STORAGE" });
}

#[test]
fn an_array_past_the_buffer_limit_is_refused() {
    for len in [(1 << 26) + 1, usize::MAX] {
        assert!(matches!(
            portable().zeros::<u32>(len),
            Err(Error::TooLarge { limit: 0x1000_0000, .. })
        ));
    }
}

#[test]
fn a_sort_into_another_slice_gives_the_keys_in_order() {
    let (sort, mut sorted) = (rankfold::Sort::<u16>::new(portable()).rows(2), [0; 4]);
    sort.run_into(&[5, 4, 1, 2], &mut sorted).unwrap();
    assert_eq!(sorted, [4, 5, 1, 2]);
    assert!(matches!(sort.run_into(&[5, 4], &mut sorted), Err(Error::LengthMismatch { .. })));
}

#[test]
fn a_run_on_gpu_arrays_gives_results_and_can_be_cancelled() {
    let gpu = portable();
    let (samples, results) = (gpu.upload(&[1.0, 9.0, 2.0]).unwrap(), gpu.zeros(3).unwrap());
    let filter = rankfold::FilterOf::<f32>::new(gpu, &[3], rankfold::Statistic::Median);
    filter.run_on_gpu(&samples, &[3], &results, None).unwrap();
    assert_eq!(gpu.read(&results).unwrap(), [1.0, 2.0, 2.0]);
    let cancelled = filter.cancel_when(|| true).run_on_gpu(&samples, &[3], &results, None);
    assert_eq!(cancelled, Err(Error::Cancelled));
}
