// Copies the tiles of some blocks into rows of f32 for sorting. A row is padded with NaN to whole chunks of 32.

struct Params {
    @align(16) format: Format,
    @align(16) view: View,
    @align(16) groups: u32,
    samples_at: u32,
    first_block: u32,
    blocks: u32,
    tile_len: u32,
    row_len: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let view = params.view;
    let piece = (group_index(id, grid) * THREADS + lane) / 32u;
    let pieces = (params.row_len + PIECE - 1u) / PIECE;
    let row = piece / pieces;
    if row >= params.blocks {
        return;
    }
    let corner = block_corner(params.first_block + row);
    let start = (piece - row * pieces) * PIECE;
    for (var index = start + lane % 32u; index < min(start + PIECE, params.row_len); index += 32u) {
        let y = quotient(index, view.by_tile_width);
        let bits = window_corner(Place(corner.y + y, corner.x + index - y * view.tile_width, corner.channel));
        rows[row * params.row_len + index] = select(NAN, bits, index < params.tile_len);
    }
}
