// Reads a view at any place, inside its edges or not.

//#import trim/parts/fold
//#import trim/parts/samples
//#import trim/parts/view

// The first sample in the window of the result at `place`.
fn window_corner(place: Place) -> Sample {
    let view = params.view;
    var y = place.y + view.top;
    var x = place.x + view.left;
    if y >= view.height || x >= view.width {
        if view.edge == EDGE_FILL {
            return given_sample(vec2u(view.fill_low, view.fill));
        }
        y = fold(y, view.height, view.edge);
        x = fold(x, view.width, view.edge);
    }
    return sample_at(params.samples_at + (y * view.width + x) * view.channels + min(place.channel, view.channels - 1u));
}
