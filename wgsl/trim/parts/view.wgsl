// A (height, width, channels) array that goes on past its edges, and the results that are wanted of it.

struct Params {
    view: View,
}

struct View {
    height: u32,
    width: u32,
    channels: u32,
    // Where the first result's window begins, as i32.
    top: u32,
    left: u32,
    result_height: u32,
    result_width: u32,
    window_height: u32,
    window_width: u32,
    edge: u32,
    // The sample past the edges, and whether it is a missing one that only its place tells apart.
    fill_low: u32,
    fill: u32,
    hides_missing: u32,
    // Results come in blocks, each with one tile of samples that holds all of its windows.
    block_height: u32,
    block_width: u32,
    block_channels: u32,
    blocks_across: u32,
    blocks_deep: u32,
    tile_width: u32,
    by_tile_width: u32,
}

struct Place {
    y: u32,
    x: u32,
    channel: u32,
}

fn block_corner(block: u32) -> Place {
    let view = params.view;
    let cell = block / view.blocks_deep;
    let row = cell / view.blocks_across;
    return Place(
        row * view.block_height,
        (cell - row * view.blocks_across) * view.block_width,
        (block - cell * view.blocks_deep) * view.block_channels,
    );
}

fn has_result(place: Place) -> bool {
    let view = params.view;
    return all(vec3(place.y, place.x, place.channel) < vec3(view.result_height, view.result_width, view.channels));
}

// How many such missing samples the window of the result at `place` has.
fn hidden_missing(place: Place) -> u32 {
    let view = params.view;
    if !ANY_TYPE || view.hides_missing == 0u { return 0u; }
    let first = vec2i(vec2u(place.y + view.top, place.x + view.left));
    let lens = vec2i(vec2u(view.height, view.width));
    let inside = clamp(first + vec2i(vec2u(view.window_height, view.window_width)), vec2i(), lens) - clamp(first, vec2i(), lens);
    return view.window_height * view.window_width - u32(inside.x * inside.y);
}

fn result_index(place: Place) -> u32 {
    return (place.y * params.view.result_width + place.x) * params.view.channels + place.channel;
}
