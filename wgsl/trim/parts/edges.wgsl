// Reads a view at any place, inside its edges or not.

//#import codes/EdgeKind
//#import trim/parts/samples
//#import trim/parts/view

// The position whose sample stands at `at`, an i32, on an axis of `len`.
fn fold(at: u32, len: u32) -> u32 {
    if at < len {
        return at;
    }
    let before = i32(at) < 0;
    // How many places lie between `at` and the edge, and then between the edge and the answer.
    let beyond = select(at - len, ~at, before);
    var inward = 0u;
    if params.view.edge == EDGE_WRAP {
        inward = len - 1u - beyond % len;
    } else if params.view.edge != EDGE_NEAREST {
        // A mirror does not repeat the sample at the edge.
        let skip = u32(params.view.edge == EDGE_MIRROR);
        let period = max(2u * (len - skip), 1u);
        let phase = (beyond + skip) % period;
        inward = select(period + skip - 1u - phase, phase, phase < len);
    }
    return select(len - 1u - inward, inward, before);
}

// The first sample in the window of the result at `place`.
fn window_corner(place: Place) -> Sample {
    let view = params.view;
    var y = place.y + view.top;
    var x = place.x + view.left;
    if y >= view.height || x >= view.width {
        if view.edge == EDGE_FILL {
//#if ANY_TYPE
            return Sample(view.fill_low, view.fill);
//#else
            return view.fill;
//#endif
        }
        y = fold(y, view.height);
        x = fold(x, view.width);
    }
    return sample_at(params.samples_at + (y * view.width + x) * view.channels + min(place.channel, view.channels - 1u));
}
