//! Keeps a card busy between timings. An idle one drops its clock and takes seconds to raise it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rankfold::wgpu;

const TIME_TO_FULL_CLOCK: Duration = Duration::from_secs(2);

const BUSY_WORK: &str = "
    @group(0) @binding(0) var<storage, read_write> sink: u32;
    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        var state = id.x;
        for (var i = 0u; i < 1024u; i++) { state = (state ^ (state >> 7u)) * 0x9e3779b1u + i; }
        if state == 1u { sink = state; }
    }";

#[derive(Default)]
struct Switches {
    card: Mutex<()>,
    wanted: AtomicBool,
    stopped: AtomicBool,
}

pub struct Heater {
    switches: Arc<Switches>,
    thread: Option<JoinHandle<()>>,
    started: Instant,
}

impl Heater {
    pub fn start(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let switches = Arc::new(Switches::default());
        let shared = Arc::clone(&switches);
        Self {
            switches,
            thread: Some(std::thread::spawn(move || heat(&device, &queue, &shared))),
            started: Instant::now(),
        }
    }

    /// Waits for a hot card, and leaves it to the caller until the guard is dropped.
    pub fn pause(&self) -> MutexGuard<'_, ()> {
        std::thread::sleep(TIME_TO_FULL_CLOCK.saturating_sub(self.started.elapsed()));
        self.switches.wanted.store(true, Ordering::Relaxed);
        let guard = self.switches.card.lock();
        self.switches.wanted.store(false, Ordering::Relaxed);
        guard.unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Heater {
    fn drop(&mut self) {
        self.switches.stopped.store(true, Ordering::Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn heat(device: &wgpu::Device, queue: &wgpu::Queue, switches: &Switches) {
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("heater"),
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(BUSY_WORK.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let sink = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: sink.as_entire_binding() }],
    });
    while !switches.stopped.load(Ordering::Relaxed) {
        // A mutex is not fair: without this the loop could retake it for ever.
        if switches.wanted.load(Ordering::Relaxed) {
            std::thread::yield_now();
            continue;
        }
        let _card = switches.card.lock();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(8192, 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
        if device.poll(wgpu::PollType::wait_indefinitely()).is_err() {
            return;
        }
    }
}
