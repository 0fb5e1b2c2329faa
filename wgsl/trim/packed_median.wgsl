// Medians of small squares of 8- or 16-bit integers, in that type. A thread makes one word of results, each by a whole
// network, of which a driver keeps only what the middle slot needs.

//#import lib/results
//#import trim/parts/edges

struct Params {
    result: Format,
    len: u32,
    samples_len: u32,
}

var<private> slots: array<i32, SLOTS>;

// The words of a row that hold all its windows, from the first one's start. An element with its top bit flipped, and
// moved to the top of a word, sorts as an i32 whatever lies below it.
fn row_from(index: u32, flips: u32) -> array<u32, ROW_WORDS> {
    var loaded: array<u32, ROW_WORDS + 1u>;
    var row: array<u32, ROW_WORDS>;
    let shift = index % PACKED * BITS;
    //#unroll
    for (var i = 0u; i < ROW_WORDS + 1u; i++) {
        loaded[i] = samples[min(index / PACKED + i, (params.samples_at + params.samples_len - 1u) / PACKED)];
    }
    //#unroll
    for (var i = 0u; i < ROW_WORDS; i++) {
        row[i] = ((loaded[i] >> shift) | ((loaded[i + 1u] << 1u) << (31u - shift))) ^ flips;
    }
    return row;
}

fn inner_medians(corner: u32) -> u32 {
    let flips = select((ALL_BITS / low_bits(BITS)) << (BITS - 1u), 0u, params.result.sign != 0u);
    var rows: array<array<u32, ROW_WORDS>, SIDE>;
    //#unroll
    for (var y = 0u; y < SIDE; y++) {
        rows[y] = row_from(corner + y * params.view.width, flips);
    }
    var word = 0u;
    //#unroll
    for (var result = 0u; result < PACKED; result++) {
        //#unroll
        for (var i = 0u; i < SLOTS; i++) {
            let x = result + i % SIDE;
            slots[i] = i32(rows[i / SIDE][x / PACKED] << (32u - BITS - x % PACKED * BITS));
        }
        sort_slots();
        word |= (u32(slots[SLOTS / 2u]) >> (32u - BITS)) << (result * BITS);
    }
    return word ^ flips;
}

fn write_outer_median(index: u32) {
    let y = index / params.view.width;
    for (var row = 0u; row < SIDE; row++) {
        //#unroll
        for (var i = SIDE; i < SLOTS; i++) {
            slots[i - SIDE] = slots[i];
        }
        //#unroll
        for (var i = 0u; i < SIDE; i++) {
            slots[SLOTS - SIDE + i] = i32(bitcast<f32>(window_corner(Place(y + row, index - y * params.view.width + i, 0u))));
        }
    }
    sort_slots();
    store_raw_result(index, vec2u(0u, u32(slots[SLOTS / 2u]) << (32u - BITS)));
}

fn kernel(group: u32, thread: u32) {
    let view = params.view;
    // A row's last word and the next row's first are slow. Starting early keeps them in one subgroup.
    let word = params.results_at / PACKED + group * THREADS + thread - 1u;
    let first = word * PACKED - params.results_at;
    let y = first / view.width;
    let corner = vec2u(y + view.top, first - y * view.width + view.left);
    let lens = vec2u(view.height, view.width);
    if first < params.len && all(corner < lens) && all(corner + vec2u(SIDE, SIDE + PACKED - 1u) <= lens) {
        atomicStore(&results[word], inner_medians(params.samples_at + corner.x * view.width + corner.y));
        return;
    }
    for (var i = 0u; i < PACKED; i++) {
        if first + i < params.len { write_outer_median(first + i); }
    }
}
