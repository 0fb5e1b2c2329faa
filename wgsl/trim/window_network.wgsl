// Small windows: a workgroup loads a tile of keys, and each thread sorts whole windows of it in registers.

//#import trim/parts/tile
//#if ANY_TYPE
//#import trim/parts/slots_any
//#else
//#import trim/parts/slots_f32
//#endif

struct Params {
    by_block_width: u32,
    // The threads take one layer of the block at a time, moving down it or, if it has one row, across.
    layer_len: u32,
    layer_step: u32,
    tile_step: u32,
    result_step: u32,
}

fn sample_in(start: u32, slot: u32) -> Sample {
//#if ANY_TYPE
    return tile[start + offset_of(slot)];
//#else
    return bits_of(tile[start + offset_of(slot)]);
//#endif
}

fn kernel(block: u32, thread: u32) {
    let view = params.view;
    let corner = block_corner(block);
    load_tile(corner, thread);

    let inside = place_in_box(thread, view.block_width, params.by_block_width);
    var place = moved(corner, inside);
    if thread >= params.layer_len || !has_result(place) {
        return;
    }
    let down = min(view.block_height - inside.y, view.result_height - place.y);
    let across = min(view.block_width - inside.x, view.result_width - place.x);
    var start = thread + inside.y * (view.window_width - 1u) * view.block_channels;
    var result = result_index(place);
    for (var left = i32(select(down, across, view.block_height == 1u)); left > 0; left -= i32(params.layer_step)) {
//#if ANY_TYPE
        write_statistic_of_slots(result, start, hidden_missing(place));
        place.y += select(params.layer_step, 0u, view.block_height == 1u);
        place.x += select(0u, params.layer_step, view.block_height == 1u);
//#else
        //#unroll
        for (var i = 0u; i < SLOTS; i++) {
            slots[i] = tile[start + offset_of(i)];
        }
        pad_slots(HIGHEST_KEY);
        write_statistic_of_slots(result, start);
//#endif
        start += params.tile_step;
        result += params.result_step;
    }
}
