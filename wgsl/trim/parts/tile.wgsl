// Loads the samples of a block's windows into workgroup memory, as keys.

//#import lib/quotient
//#import trim/parts/edges

struct Params {
    tile_len: u32,
    by_block_channels: u32,
}

//#if ANY_TYPE
var<workgroup> tile: array<Sample, TILE>;

fn tile_key(sample: Sample) -> Sample {
    return sample;
}
//#else
var<workgroup> tile: array<i32, TILE>;

fn tile_key(sample: Sample) -> i32 {
    return key_of(sample);
}
//#endif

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
    var indices: array<u32, LOADS>;
    var words: array<Sample, LOADS>;
    for (var first = thread; first < params.tile_len; first += LOADS * THREADS) {
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            let index = min(first + i * THREADS, params.tile_len - 1u);
            let cell = quotient(index, params.by_block_channels);
            indices[i] = params.samples_at + origin + index + cell * cell_gap
                + quotient(cell, view.by_tile_width) * row_gap;
//#if ANY_TYPE
            words[i] = sample_at(indices[i]);
//#else
            words[i] = word_of(indices[i]);
//#endif
        }
//#if !ANY_TYPE
        if params.packing.shift != 0u {
            //#unroll
            for (var i = 0u; i < LOADS; i++) {
                words[i] = unpack_integer(words[i], indices[i]);
            }
        }
//#endif
        // The tile has room for whole rounds of loads.
        //#unroll
        for (var i = 0u; i < LOADS; i++) {
            tile[first + i * THREADS] = tile_key(words[i]);
        }
    }
}

fn load_tile(corner: Place, thread: u32) {
    let view = params.view;
    if is_clear_of_edges(corner) {
        load_inner_tile(corner, thread);
    } else {
        for (var index = thread; index < params.tile_len; index += THREADS) {
            tile[index] = tile_key(window_corner(moved(corner, place_in_box(index, view.tile_width, view.by_tile_width))));
        }
    }
    workgroupBarrier();
}
