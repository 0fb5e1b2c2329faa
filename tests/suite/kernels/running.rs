//! What a caller's kernel sees.

use rankfold::{Kernel, Result, wgpu};

use super::{X, wgsl};
use crate::support::{native, portable, submit, wait};

#[test]
fn an_arrays_length_is_its_own_by_every_route() -> Result<()> {
    let gpu = portable();
    let source = wgsl(&[X], "if id.x < arrayLength(&x) { x[id.x] = arrayLength(&x); }");
    let (kernel, mut slice) = (Kernel::new(gpu, &source)?, vec![0u32; 5]);
    wait(kernel.bind("x", &mut slice).run_async(5))?;
    assert_eq!(slice, [5; 5]);

    let pool = gpu.zeros::<u32>(80)?;
    submit(gpu, |encoder| kernel.bind("x", &pool.slice(64..69)?).record(encoder, 64))?;
    assert_eq!(gpu.read(&pool)?[63..70], [0, 5, 5, 5, 5, 5, 0]);

    // With wgpu alone.
    let (device, whole, part) = (gpu.device(), gpu.upload(&[0u32; 5])?, pool.slice(..3)?);
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    // wgpu 30 adds a word to the whole of any buffer that may hold vertices.
    let entire = if cfg!(wgpu30) { whole.binding()? } else { whole.buffer().as_entire_binding() };
    for resource in [entire, part.binding()?] {
        let (layout, entries) =
            (&pipeline.get_bind_group_layout(0), &[wgpu::BindGroupEntry { binding: 0, resource }]);
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        submit(gpu, |encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(1, 1, 1);
            Ok(())
        })?;
    }
    assert_eq!((gpu.read(&whole)?, gpu.read(&pool.slice(..4)?)?), (vec![5; 5], vec![3, 3, 3, 0]));
    Ok(())
}

/// Each workgroup counts its visit, and the last thread of all tells what it sees.
pub const VISITS: &str = "
struct Ids {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}
@group(3) @binding(7) var<storage, read_write> visits: array<atomic<u32>>;
@group(1) @binding(0) var<storage, read_write> last: vec3u;

@compute @workgroup_size(2, 2)
fn visit(ids: Ids, @builtin(local_invocation_index) thread: u32, @builtin(global_invocation_id) id: vec3u) {
    if thread != 3u { return; }
    atomicAdd(&visits[(ids.group.z * ids.groups.y + ids.group.y) * ids.groups.x + ids.group.x], 1u);
    if all(ids.group + 1u == ids.groups) { last = id; }
}";

#[test]
fn every_workgroup_runs_once_in_the_callers_own_grid_however_many_there_are() -> Result<()> {
    let gpu = portable();
    let kernel = Kernel::new(gpu, VISITS)?;
    let grids =
        [[1, 1, 1], [131_070, 1, 1], [131_073, 2, 1], [3, 140_001, 1], [5, 3, 4], [0, 9, 9]];
    for (threads @ [x, y, z], count) in grids
        .into_iter()
        .flat_map(|it| [None, Some(0), Some(3), Some(u32::MAX)].map(|count| (it, count)))
    {
        let sides = [x.min(count.unwrap_or(u32::MAX) as usize).div_ceil(2), y.div_ceil(2), z];
        let groups: usize = sides.iter().product();
        let (mut visits, mut last) = (vec![0u32; groups + 9], [0u32; 3]);
        let call = kernel.bind("visits", &mut visits).bind("last", &mut last);
        match count {
            Some(count) => call.count_from(&gpu.upload(&[count])?).run(threads)?,
            None => call.run(threads)?,
        }
        assert!(visits == [vec![1; groups], vec![0; 9]].concat(), "{threads:?} {count:?}");
        let ends = [2 * sides[0], 2 * sides[1], sides[2]].map(|end| end.max(1) as u32 - 1);
        assert_eq!(last, if groups > 0 { ends } else { [0; 3] });
    }
    Ok(())
}

#[test]
fn exactly_the_threads_asked_for_run_unless_the_kernel_could_tell() -> Result<()> {
    let (gpu, five) = (portable(), portable().upload(&[5])?);
    let waiting = wgsl(&[X], "wait(); x[id.x] = 1u;") + "fn wait() { storageBarrier(); }";
    for (source, expected) in [(wgsl(&[X], "x[id.x] = 1u;"), 5), (waiting, 64)] {
        let (kernel, mut given, mut counted) = (Kernel::new(gpu, &source)?, [0u32; 99], [0u32; 99]);
        kernel.bind("x", &mut given).run(5u32)?;
        kernel.bind("x", &mut counted).count_from(&five).run(99usize)?;
        assert_eq!([given, counted].map(|ran| ran.iter().sum::<u32>()), [expected; 2]);
    }
    Ok(())
}

#[test]
fn calls_in_one_encoder_keep_their_own_uniforms_and_counts() -> Result<()> {
    let gpu = portable();
    let declarations = ["<uniform> step: Step", X, "<uniform> scale: u32"];
    let source = wgsl(&declarations, "x[id.x] = x[id.x] * scale + step.amount.z;")
        + "struct Step { unused: f32, amount: vec3u }";
    let (kernel, x) = (Kernel::new(gpu, &source)?, gpu.zeros::<u32>(192)?);
    let counts = gpu.upload(&[192, 64, 128])?;
    submit(gpu, |encoder| {
        (0..3).try_for_each(|at| {
            let call =
                kernel.uniform("step", &[0, 0, 0, 0, 0, 0, at as u32 + 1]).uniform("scale", &10u32);
            call.bind("x", &x).count_from(&counts.slice(at..=at)?).record(encoder, 192)
        })
    })?;
    assert_eq!(gpu.read(&x)?, [[123; 64], [13; 64], [1; 64]].concat());
    Ok(())
}

#[test]
fn stray_indices_stay_in_their_arrays_and_workgroup_memory_starts_as_zeros() -> Result<()> {
    let body = "
        var own: array<u32, 4>;
        own[id.x * 1000u] = 1u;
        if id.x % 64u == 0u { x[0] += shared_words[x[1]]; }
        workgroupBarrier();
        shared_words[id.x % 64u] = 9u;
        shared_words[id.x * 100000u + 64u] = 9u;
        x[id.x + 4u] = own[0];";
    let source = wgsl(&[X], body) + "var<workgroup> shared_words: array<u32, 64>;";
    for gpu in [portable(), native()] {
        let (kernel, pool) = (Kernel::new(gpu, &source)?, gpu.zeros::<u32>(1000)?);
        for _ in 0..3 {
            kernel.bind("x", &pool.slice(..4)?).run(64)?;
        }
        let words = gpu.read(&pool)?;
        assert!(words[0] == 0 && words[4..] == [0; 996], "{words:?}");
    }
    Ok(())
}

#[test]
fn one_source_may_hold_several_entry_points_and_what_only_others_use() -> Result<()> {
    let source = "
        override AMOUNT = 2u;
        @group(0) @binding(0) var<storage, read_write> x: array<vec2u>;
        @group(0) @binding(1) var<storage> y: array<u32>;
        @group(0) @binding(2) var picture: texture_2d<f32>;
        fn added(a: vec2u) -> vec2u { return a + AMOUNT; }
        @compute @workgroup_size(1) fn add() { x[0] = added(x[0]); }
        @compute @workgroup_size(1) fn copy() { x[0].y = y[0]; }
        @fragment fn paint() -> @location(0) vec4f { return textureLoad(picture, vec2(0), 0); }";
    let gpu = portable();
    let x = gpu.upload(&[1u64 << 32])?;
    Kernel::with_entry(gpu, source, "add")?.bind("x", &x.cast::<u32>()?).run(1)?;
    assert_eq!(gpu.read(&x)?, [3 << 32 | 2]);
    let copy = wait(Kernel::with_entry_async(gpu, source, "copy"))?;
    copy.bind("x", &x.cast::<u32>()?).bind("y", &[7u32]).run(1)?;
    assert_eq!(gpu.read(&x)?, [7 << 32 | 2]);
    assert_eq!(gpu.read(&gpu.upload(&[1u8; 5])?.cast::<u32>()?)?, [0x0101_0101, 1]);
    Ok(())
}

#[test]
fn writable_arrays_may_lie_apart_in_one_buffer() -> Result<()> {
    let gpu = portable();
    let source = wgsl(&[X, "<storage, read_write> y: array<u32>"], "y[id.x] = x[id.x] + 1u;");
    let pool = gpu.zeros::<u32>(128)?;
    Kernel::new(gpu, &source)?
        .bind("x", &pool.slice(..64)?)
        .bind("y", &pool.slice(64..)?)
        .run(64)?;
    assert_eq!(gpu.read(&pool)?, [[0; 64], [1; 64]].concat());
    Ok(())
}
