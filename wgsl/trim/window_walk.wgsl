// Large windows: each thread walks once through its tile's sorted samples, 32 at a time. The bit planes of their places
// tell it which of the 32 are in its window. It counts in from both ends to the cuts and adds what lies between.

//#import trim/parts/chunks
//#import trim/parts/mean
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
    for (var end = last + 1u; end > first && is_missing(sample_in(end - 1u, 31u)); end--) {
        var present = 0u;
        //#unroll
        for (var i = 0u; i < 5u; i++) {
            present += select(16u >> i, 0u, is_missing(sample_in(end - 1u, present + (16u >> i) - 1u)));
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

struct Kept {
    low: Stop,
    high: Stop,
}

fn kept_in(kept: Kept, chunk: u32) -> u32 {
    var mask = ALL_BITS;
    if chunk != kept.low.chunk && chunk != kept.high.chunk { mask = in_window(chunk); }
    return mask & select(ALL_BITS, kept.low.kept, chunk == kept.low.chunk) & select(ALL_BITS, kept.high.kept, chunk == kept.high.chunk);
}

fn kept_total(kept: Kept, scale: i32) -> Total {
    var total = Total();
    for (var chunk = kept.low.chunk; chunk <= kept.high.chunk && is_exact(total, scale); chunk++) {
        var mask = kept_in(kept, chunk);
        if is_even_chunk(chunk) {
            total = plus_number(total, even_chunk_sum(chunk, mask), scale);
//#if !ANY_TYPE
        } else if is_stepped_chunk(chunk) {
            total = plus_number(total, stepped_chunk_sum(chunk, mask), scale);
//#endif
        } else {
            while mask != 0u {
                let bit = firstLeadingBit(mask);
                total = plus(total, sample_in(chunk, bit), scale);
                mask ^= 1u << bit;
            }
        }
        total = carried(total);
    }
    return total;
}

fn add_kept(digits: ptr<function, Digits>, kept: Kept) {
    for (var chunk = kept.low.chunk; chunk <= kept.high.chunk; chunk++) {
        let mask = kept_in(kept, chunk);
        if is_even_chunk(chunk) {
            add_long_number(digits, even_chunk_sum(chunk, mask));
            continue;
        }
        // Four at a time, to stay within a driver's limit on loops.
        for (var quad = 0u; quad < 8u; quad++) {
            let four = quad_in(chunk, quad);
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                if (mask & (1u << (4u * quad + i))) != 0u { add_number(digits, number_in(four[i])); }
            }
        }
    }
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
    let cut = cut_of(params.rule.full - count_missing(first, last) - hidden_missing(place));
    var walked = cut;
    if cut.kept == 0u && params.thorough != 0u {
        walked = full_cut();
    }
    var kept: Kept;
    var range: Range;
    var total = Total();
    if walked.kept != 0u {
        kept.low = pass_over(walked.low, first, last, false);
        kept.high = pass_over(params.rule.full - walked.low - walked.kept, last, first, true);
        range.lowest = sample_in(kept.low.chunk, firstTrailingBit(kept.low.kept) & 31u);
        range.highest = sample_in(kept.high.chunk, firstLeadingBit(kept.high.kept) & 31u);
        if needs_sum(range) || params.thorough != 0u {
            total = kept_total(kept, scale_of(range));
        }
    }
    write_mean(result_index(place), cut, range, total, vec2u(), kept);
}
