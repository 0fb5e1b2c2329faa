// The kernels of particles.rs. Each entry point binds only what it uses.

// A cell is as wide as a force reaches.
const REACH = 16.0;
const SIDE = 64u;

struct Particle {
    position: vec2f,
    charge: f32,
    unused: f32,
}

@group(0) @binding(0) var<storage> particles: array<Particle>;
@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> order: array<u32>;
@group(0) @binding(3) var<storage> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> term_count: atomic<u32>;
@group(0) @binding(5) var<storage, read_write> owners: array<u32>;
@group(0) @binding(6) var<storage, read_write> terms: array<vec2f>;

@compute @workgroup_size(64)
fn find_cells(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) { return; }
    let cell = vec2u(particles[id.x].position / REACH);
    cells[id.x] = cell.y * SIDE + cell.x;
    order[id.x] = id.x;
}

// Here the particles are in the order of their cells. Each pair is met once, and pushes both ways. Threads race
// for the slots, so the terms come in another order at every run.
@compute @workgroup_size(64)
fn push(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) { return; }
    let own = particles[id.x];
    let cell = vec2u(own.position / REACH);
    for (var row = cell.y; row < min(cell.y + 2u, SIDE); row++) {
        let first = offsets[row * SIDE + max(cell.x, 1u) - 1u];
        let end = offsets[row * SIDE + min(cell.x + 2u, SIDE)];
        for (var other = max(first, id.x + 1u); other < end; other++) {
            let apart = own.position - particles[other].position;
            let overlap = REACH * REACH - dot(apart, apart);
            if overlap <= 0.0 { continue; }
            let slot = atomicAdd(&term_count, 2u);
            if slot + 1u >= arrayLength(&owners) { continue; }
            let force = apart * overlap * own.charge * particles[other].charge;
            owners[slot] = order[id.x];
            terms[slot] = force;
            owners[slot + 1u] = order[other];
            terms[slot + 1u] = -force;
        }
    }
}
