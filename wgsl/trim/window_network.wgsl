// Small windows: a workgroup loads a tile of keys, and each thread sorts whole windows of it in registers.

//#import lib/quotient
//#import trim/parts/edges
//#import trim/parts/sorted_slots

struct Params {
    tile_len: u32,
    by_block_channels: u32,
    by_block_width: u32,
    // The threads take one layer of the block at a time, moving down it or, if it has one row, across.
    layer_len: u32,
    layer_step: u32,
    tile_step: u32,
    result_step: u32,
}

var<workgroup> tile: array<i32, TILE>;

// Where item `index` lies in a box of `width` by block_channels.
fn place_in_box(index: u32, width: u32, by_width: u32) -> Place {
    let cell = quotient(index, params.by_block_channels);
    let y = quotient(cell, by_width);
    return Place(y, cell - y * width, index - cell * params.view.block_channels);
}

fn moved(place: Place, by: Place) -> Place {
    return Place(place.y + by.y, place.x + by.x, place.channel + by.channel);
}

fn is_clear_of_edges(corner: Place) -> bool {
    let view = params.view;
    let first = vec3(corner.y + view.top, corner.x + view.left, corner.channel);
    let tile_height = view.block_height + view.window_height - 1u;
    let lens = vec3(view.height, view.width, view.channels);
    return all(first < lens) && all(first + vec3(tile_height, view.tile_width, view.block_channels) <= lens);
}

// No branch comes between LOADS loads, so that they are all in flight at once.
fn load_inner_tile(corner: Place, thread: u32) {
    let view = params.view;
    let origin = ((corner.y + view.top) * view.width + corner.x + view.left) * view.channels + corner.channel;
    let cell_gap = view.channels - view.block_channels;
    let row_gap = (view.width - view.tile_width) * view.channels;
    for (var first = thread; first < params.tile_len; first += LOADS * THREADS) {
        var indices: array<u32, LOADS>;
        var words: array<u32, LOADS>;
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            let index = min(first + i * THREADS, params.tile_len - 1u);
            let cell = quotient(index, params.by_block_channels);
            indices[i] = params.samples_at + origin + index + cell * cell_gap
                + quotient(cell, view.by_tile_width) * row_gap;
            words[i] = word_of(indices[i]);
        }
        if params.packing.shift != 0u {
            //#unroll
            for (var i = 0u; i < LOADS; i++) {
                words[i] = unpack_integer(words[i], indices[i]);
            }
        }
        // The tile has room for whole rounds of loads.
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            tile[first + i * THREADS] = key_of(words[i]);
        }
    }
}

fn kernel(block: u32, thread: u32) {
    let view = params.view;
    let corner = block_corner(block);
    if is_clear_of_edges(corner) {
        load_inner_tile(corner, thread);
    } else {
        for (var index = thread; index < params.tile_len; index += THREADS) {
            tile[index] = key_of(window_corner(moved(corner, place_in_box(index, view.tile_width, view.by_tile_width))));
        }
    }
    workgroupBarrier();

    let inside = place_in_box(thread, view.block_width, params.by_block_width);
    let place = moved(corner, inside);
    if thread >= params.layer_len || !has_result(place) {
        return;
    }
    let down = min(view.block_height - inside.y, view.result_height - place.y);
    let across = min(view.block_width - inside.x, view.result_width - place.x);
    var start = thread + inside.y * (view.window_width - 1u) * view.block_channels;
    var result = result_index(place);
    for (var left = i32(select(down, across, view.block_height == 1u)); left > 0; left -= i32(params.layer_step)) {
        //#unroll
        for (var i = 0u; i < SLOTS; i++) {
            slots[i] = tile[start + params.offsets[i / 4u][i % 4u]];
        }
        pad_slots();
        write_statistic_of_slots(result);
        start += params.tile_step;
        result += params.result_step;
    }
}
