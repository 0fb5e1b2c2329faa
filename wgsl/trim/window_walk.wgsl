// Large windows: each thread walks once through its tile's sorted samples, 32 at a time. The bit planes of their places
// tell it which of the 32 are in its window. It counts in from both ends to the cuts and adds what lies between.

//#import trim/parts/total
//#import trim/parts/view

struct Params {
    first_block: u32,
    blocks: u32,
    chunks: u32,
    // Where y begins in a place: FIELD, or 0 if the tile has one row.
    y_shift: u32,
    // Flat and missing samples take no shortcut, so that the time tells what other data would cost.
    thorough: u32,
}

var<storage, read> sorted: array<vec4u>;
var<storage, read> planes: array<vec4u>;

// For each plane, all ones where that bit of the window's first or last place is 0.
var<private> first_clear: array<u32, PLANES>;
var<private> last_clear: array<u32, PLANES>;

// Compares 32 places with one bound, from the lowest bit up: a place is ahead if this bit of it is set and the
// bound's is clear, or if the two agree and it was ahead so far. That is the majority of the three.
fn compare_bit(so_far: u32, plane: u32, clear: u32) -> u32 {
    return clear ^ ((clear ^ plane) & (clear ^ so_far));
}

fn in_window(chunk: u32) -> u32 {
    var quads: array<vec4u, QUADS>;
    //#unroll
    for (var i = 0u; i < QUADS; i++) {
        quads[i] = planes[QUADS * chunk + i];
    }
    let two_axes = select(0u, ~0u, params.y_shift != 0u);
    var from_first = ~0u;
    var past_last = 0u;
    var inside = ~0u;
    //#unroll
    for (var i = 0u; i < PLANES; i++) {
        if i == FIELD {
            inside = (from_first & ~past_last) | ~two_axes;
            from_first |= two_axes;
            past_last &= ~two_axes;
        }
        from_first = compare_bit(from_first, quads[i / 4u][i % 4u], first_clear[i]);
        past_last = compare_bit(past_last, quads[i / 4u][i % 4u], last_clear[i]);
    }
    return inside & from_first & ~past_last;
}

fn sample_in(chunk: u32, bit: u32) -> u32 {
    return sorted[8u * chunk + bit / 4u][bit % 4u];
}

// `mask` without its lowest `count` ones.
fn without_lowest(mask: u32, count: u32) -> u32 {
    var start = 0u;
    //#unroll
    for (var i = 0u; i < 5u; i++) {
        let further = start + (16u >> i);
        start = select(start, further, countOneBits(mask & ~(~0u << further)) <= count);
    }
    return mask & (~0u << start);
}

fn count_missing(first: u32, last: u32) -> u32 {
    var missing = 0u;
    for (var end = last + 1u; end > first && is_nan(sample_in(end - 1u, 31u)); end--) {
        var present = 0u;
        //#unroll
        for (var i = 0u; i < 5u; i++) {
            present += select(16u >> i, 0u, is_nan(sample_in(end - 1u, present + (16u >> i) - 1u)));
        }
        missing += countOneBits(in_window(end - 1u) >> present);
    }
    return missing;
}

// The chunk in which a cut falls, and its samples on the kept side of that cut.
struct Stop {
    chunk: u32,
    kept: u32,
}

// Passes `count` samples of the window, going from chunk `start` towards chunk `end`.
fn pass_over(count: u32, start: u32, end: u32, downward: bool) -> Stop {
    var chunk = start;
    var rest = count;
    // Not a loop that loads and then breaks: Debian's lavapipe loses that load in the threads that leave early.
    var mask = in_window(chunk);
    while countOneBits(mask) <= rest && chunk != end {
        rest -= countOneBits(mask);
        chunk = select(chunk + 1u, chunk - 1u, downward);
        mask = in_window(chunk);
    }
    if downward {
        return Stop(chunk, reverseBits(without_lowest(reverseBits(mask), rest)));
    }
    return Stop(chunk, without_lowest(mask, rest));
}

fn total_between(low: Stop, high: Stop, scale: f32) -> Total {
    var total = Total();
    var kept = low.kept;
    for (var chunk = low.chunk; chunk <= high.chunk; chunk++) {
        if chunk == high.chunk {
            kept &= high.kept;
        }
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            let groups_kept = kept >> (GROUP * i);
            let group = plus_quad(0.0, sorted[8u * chunk + 2u * i], groups_kept, scale);
            total = plus_group(total, plus_quad(group, sorted[8u * chunk + 2u * i + 1u], groups_kept >> 4u, scale));
        }
        total = carried(total);
        kept = ~0u;
        if chunk + 1u < high.chunk {
            kept = in_window(chunk + 1u);
        }
    }
    return total;
}

fn plus_quad(sum: f32, quad: vec4u, kept: u32, scale: f32) -> f32 {
    var more = sum;
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        more = select(more, fma(bitcast<f32>(quad[i]), scale, more), (kept & (1u << i)) != 0u);
    }
    return more;
}

fn kernel(group: u32, thread: u32) {
    let view = params.view;
    let at = group * THREADS + thread;
    let block_len = view.block_height * view.block_width;
    let row = at / block_len;
    let y = (at - row * block_len) / view.block_width;
    let x = at - row * block_len - y * view.block_width;
    let corner = block_corner(params.first_block + row);
    let place = Place(corner.y + y, corner.x + x, corner.channel);
    if row >= params.blocks || !has_result(place) {
        return;
    }
    let first_place = (y << params.y_shift) + x;
    let last_place = first_place + ((view.window_height - 1u) << params.y_shift) + view.window_width - 1u;
    //#unroll
    for (var i = 0u; i < PLANES; i++) {
        first_clear[i] = u32(i32(~first_place << (31u - i)) >> 31u);
        last_clear[i] = u32(i32(~last_place << (31u - i)) >> 31u);
    }

    let first = row * params.chunks;
    let last = first + params.chunks - 1u;
    let cut = cut_of(params.rule.full - count_missing(first, last));
    var statistic = NAN_BITS;
    var walked = cut;
    if cut.kept == 0u && params.thorough != 0u {
        walked = full_cut();
    }
    if walked.kept != 0u {
        let low = pass_over(walked.low, first, last, false);
        let high = pass_over(params.rule.full - walked.low - walked.kept, last, first, true);
        let range = Range(
            sample_in(low.chunk, firstTrailingBit(low.kept) & 31u),
            sample_in(high.chunk, firstLeadingBit(high.kept) & 31u),
        );
        var total = Total();
        if needs_sum(range) || params.thorough != 0u {
            total = total_between(low, high, power_of_two(shift_of(range)));
        }
        statistic = select(NAN_BITS, statistic_of(total, range, cut), cut.kept != 0u);
    }
    write_result(result_index(place), statistic, cut);
}
