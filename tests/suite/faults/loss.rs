//! A device that goes away, and buffers that the device will not take.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use pollster::block_on;
use rankfold::unstable::{self, knobs};
use rankfold::{Context, Error, Sort};

use crate::support::{open, portable, portable_options, submit};
use crate::tour::mishaps;

const ENDS: &[fn(&Context)] = &[
    |gpu| gpu.device().destroy(),
    // What wgpu does when a driver reports a reset. Its version 30 has no way to ask for that.
    #[cfg(not(wgpu30))]
    |gpu| {
        _ = gpu.device().as_core().unwrap().handle_hal_error(rankfold::wgpu::hal::DeviceError::Lost)
    },
];

#[test]
fn every_call_on_a_lost_or_destroyed_device_is_an_error() {
    for end in ENDS {
        let gpu = open(unstable::Options::default());
        let (sort, array) = (Sort::<u32>::new(&gpu), gpu.upload(&[3, 1, 2]).unwrap());
        sort.run(&mut [3, 1, 2]).unwrap();
        submit(&gpu, |encoder| sort.record(encoder, &array)).unwrap();
        end(&gpu);

        // These find all that they need in the caches.
        let mut keys = [3, 1, 2];
        assert_eq!(sort.run(&mut keys), Err(Error::DeviceLost));
        assert_eq!(keys, [3, 1, 2]);
        assert_eq!(sort.prepare(3), Err(Error::DeviceLost));
        assert_eq!(submit(&gpu, |encoder| sort.record(encoder, &array)), Err(Error::DeviceLost));
        assert_eq!(gpu.write(&array, &keys), Err(Error::DeviceLost));
        assert_eq!(gpu.read(&array), Err(Error::DeviceLost));
        assert_eq!(gpu.zeros::<u32>(3).err(), Some(Error::DeviceLost));
        block_on(mishaps::assert_lost(&gpu));
    }
}

#[test]
fn calls_under_way_end_with_an_error_when_the_device_goes() {
    for end in ENDS {
        let gpu = unstable::tuned(&open(portable_options()), &[(knobs::host::STAGING_KIB, 64)]);
        let sort = Sort::<u32>::new(&gpu).rows(4);
        let (sorted_once, news) = mpsc::channel();
        let sort_until_an_error = || loop {
            let mut keys = [4, 3, 2, 1].repeat(30_000);
            match sort.run(&mut keys) {
                Ok(()) => assert!(keys == [1, 2, 3, 4].repeat(30_000)),
                Err(error) => return error,
            }
            sorted_once.send(()).unwrap();
        };
        std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(sort_until_an_error));
            let started =
                (0..6).all(|_| news.recv_timeout(std::time::Duration::from_secs(300)).is_ok());
            end(&gpu);
            assert_eq!(
                threads.map(|thread| thread.join().unwrap()),
                [const { Error::DeviceLost }; 4]
            );
            assert!(started);
        });
    }
}

#[test]
fn a_destroyed_or_foreign_buffer_is_refused_and_harms_nothing_else() {
    let gpu = open(portable_options());
    let handled = Arc::new(AtomicUsize::new(0));
    let count = handled.clone();
    gpu.device().on_uncaptured_error(Arc::new(move |_| _ = count.fetch_add(1, Relaxed)));
    let sort = Sort::<u32>::new(&gpu);
    let destroyed = gpu.zeros(3).unwrap();
    destroyed.buffer().destroy();

    for bad in [destroyed, portable().zeros(3).unwrap()] {
        let is_refused = |error| matches!(error, Error::Refused { .. });
        assert!(gpu.read(&bad).is_err_and(is_refused));
        assert!(gpu.write(&bad, &[0; 3]).is_err_and(is_refused));
        assert!(
            sort.clone()
                .count_from(&bad.slice(..1).unwrap())
                .run(&mut [2, 1])
                .is_err_and(is_refused)
        );
        let good = gpu.upload(&[3, 1, 2]).unwrap();
        submit(&gpu, |encoder| {
            assert!(sort.record(encoder, &bad).is_err_and(is_refused));
            sort.record(encoder, &good)
        })
        .unwrap();
        assert_eq!(gpu.read(&good).unwrap(), [1, 2, 3]);
    }

    // The application's handler heard none of that, and still hears its own mistakes.
    assert_eq!(handled.load(Relaxed), 0);
    gpu.queue().write_buffer(gpu.zeros::<u32>(1).unwrap().buffer(), 1, &[0; 4]);
    assert_eq!(handled.load(Relaxed), 1);
}
