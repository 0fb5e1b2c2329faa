//! Errors say which array is at fault, in what unit, and what to do.

use rankfold::{Argsort, Error, GpuArray, Sort, wgpu};

use crate::support::{buffer, native, portable, submit};

#[track_caller]
pub fn assert_says<T>(outcome: Result<T, Error>, parts: &[&str]) {
    let message = outcome.err().unwrap().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_message_names_the_cause() {
    let gpu = portable();
    let storage = buffer(gpu, 64, wgpu::BufferUsages::STORAGE);
    assert_says(
        GpuArray::<u32>::from_buffer(&storage, 0, 5000),
        &["0..20000", "`GpuArray::from_buffer` counts these in bytes"],
    );
    assert_says(
        GpuArray::<u32>::from_buffer(&buffer(gpu, 64, wgpu::BufferUsages::VERTEX), 0, 1),
        &["given to `GpuArray::from_buffer` needs the usage STORAGE"],
    );
    let one = GpuArray::<u32>::from_buffer(&storage, 0, 1).unwrap();
    assert_says(gpu.write(&one, &[0]), &["given to `Context::write` needs the usage COPY_DST"]);
    assert_says(
        Sort::<u32>::new(gpu).segments_from(&one).run(&mut []),
        &["`offsets`", "needs the usage COPY_SRC"],
    );
    assert_says(gpu.write(&one, &[0, 0]), &["has 2 elements, but 1 is needed"]);
    assert_says(
        Argsort::<u32>::new(gpu).run_into(&[1, 2], &mut [0]),
        &["has 1 element, but 2 are needed"],
    );
    assert_says(
        Sort::<u32>::new(gpu).prepare(1 << 26),
        &["`keys`", "max_storage_buffer_binding_size"],
    );
    assert_says(gpu.zeros::<u32>(1 << 30), &["max_buffer_size"]);
}

#[test]
fn an_array_of_another_context_is_named() {
    let (gpu, foreign) = (portable(), native().zeros::<u32>(3).unwrap());
    let (own, cause) = (gpu.zeros(3).unwrap(), "belongs to another context's device");
    let argsort =
        |keys, positions| submit(gpu, |encoder| Argsort::new(gpu).record(encoder, keys, positions));
    assert_says(argsort(&foreign, &own), &["`keys` is in", cause]);
    assert_says(argsort(&own, &foreign), &["`positions` is in", cause]);
    assert_says(Sort::new(gpu).segments_from(&foreign).run(&mut [1]), &["`offsets` is in", cause]);
    assert_says(gpu.read(&foreign), &["the array is in", cause]);
    assert_says(gpu.write(&foreign, &[0; 3]), &["the array is in", cause]);
}
