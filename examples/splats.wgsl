// The kernels of splats.rs. Each entry point binds only what it uses.

const TILE = 16u;

struct Camera {
    size: vec2u,
    focal_length: f32,
    z: f32,
}

struct Splat {
    center: vec3f,
    radius: f32,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> splats: array<Splat>;
@group(0) @binding(2) var<storage, read_write> flags: array<u32>;
@group(0) @binding(3) var<storage> visible: array<u32>;
@group(0) @binding(4) var<storage> visible_count: u32;
@group(0) @binding(5) var<storage, read_write> starts: array<u32>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
@group(0) @binding(7) var<storage, read_write> order: array<u32>;
@group(0) @binding(8) var<storage> offsets: array<u32>;
@group(0) @binding(9) var<storage, read_write> pixels: array<u32>;

// Its center and radius in pixels, and its depth.
fn projected(splat: Splat) -> vec4f {
    let depth = splat.center.z - camera.z;
    let scale = camera.focal_length / depth;
    return vec4f(splat.center.xy * scale + vec2f(camera.size) / 2.0, splat.radius * scale, depth);
}

// The first tile that a splat may touch, and the one past the last, along x and y.
fn tiles_of(splat: Splat) -> vec4u {
    let disk = projected(splat);
    let ends = vec4f(floor((disk.xy - disk.z) / f32(TILE)), ceil((disk.xy + disk.z) / f32(TILE)));
    return vec4u(clamp(ends, vec4f(0.0), vec4f(camera.size.xyxy / TILE)));
}

fn tile_count(splat: Splat) -> u32 {
    let tiles = tiles_of(splat);
    return (tiles.z - tiles.x) * (tiles.w - tiles.y);
}

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&splats) { return; }
    flags[id.x] = u32(splats[id.x].center.z - camera.z >= 1.0 && tile_count(splats[id.x]) > 0u);
}

@compute @workgroup_size(64)
fn count_tiles(@builtin(global_invocation_id) id: vec3u) {
    if id.x < visible_count { starts[id.x] = tile_count(splats[visible[id.x]]); }
}

// A key has the tile above 16 bits of depth.
@compute @workgroup_size(64)
fn list_tiles(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= visible_count { return; }
    let splat = splats[visible[id.x]];
    let tiles = tiles_of(splat);
    var slot = starts[id.x];
    for (var y = tiles.y; y < tiles.w; y++) {
        for (var x = tiles.x; x < tiles.z && slot < arrayLength(&keys); x++) {
            keys[slot] = ((y * (camera.size.x / TILE) + x) << 16u) | u32(projected(splat).w * 1024.0);
            order[slot] = visible[id.x];
            slot++;
        }
    }
}

// Blends a tile's splats from front to back.
@compute @workgroup_size(TILE, TILE)
fn draw(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u) {
    let segment = tile.y * (camera.size.x / TILE) + tile.x;
    var light = vec3f(0.0);
    var clear = 1.0;
    for (var at = offsets[segment]; at < offsets[segment + 1u]; at++) {
        let splat = splats[order[at]];
        let disk = projected(splat);
        let away = (vec2f(id.xy) + 0.5 - disk.xy) / disk.z;
        let cover = splat.color.a * max(1.0 - dot(away, away), 0.0);
        light += clear * cover * splat.color.rgb;
        clear *= 1.0 - cover;
    }
    pixels[id.y * camera.size.x + id.x] = pack4x8unorm(vec4f(light, 1.0));
}
