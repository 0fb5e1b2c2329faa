// A workgroup adds up one range in its own memory, and joins the totals to the results. It keeps only the
// digits that the values reach. Where the range has too many targets even so, it takes a slice of them, and
// passes over the updates of the others.

//#import sum/parts/few_digits
//#import sum/parts/gate
//#import sum/parts/ranges
//#import sum/parts/results

struct Params {
    range_len: u32,
    tiles: u32,
    // A run is read by 2 to this power threads.
    team_bits: u32,
}

var<storage, read> split_updates: array<vec2u>;
var<storage, read> runs: array<u32>;

// A plane of `len` words for each digit, and then one for the infinities.
var<workgroup> planes: array<atomic<u32>, SLOTS>;

struct Slice {
    first_seat: u32,
    len: u32,
    first_digit: u32,
    digits: u32,
    has_infinities: bool,
}

// Adds four updates side by side, with a branch only for what is rare. A seat that is not in the slice adds
// nothing, to a word where that is in no other thread's way.
fn add(slice: Slice, thread: u32, heads: vec4u, all_mantissas: vec4u, are_real: vec4<bool>) {
    let seats = (heads >> vec4u(PLACE_BITS)) - slice.first_seat;
    let places = heads & vec4u(low_bits(PLACE_BITS));
    var mantissas = select(vec4u(), all_mantissas, are_real & (seats < vec4u(slice.len)));
    if slice.has_infinities {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            if places[i] == NO_PLACE && mantissas[i] != 0u {
                atomicOr(&planes[slice.digits * slice.len + seats[i]], mantissas[i]);
                mantissas[i] = 0u;
            }
        }
    }
    var words: vec4u;
    var rest: vec4u;
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        let own = term_at(i32(mantissas[i]), places[i]);
        // Only a digit that gets nothing can lie below the first.
        let word = (own.digit - slice.first_digit) * slice.len + seats[i];
        rest[i] = own.high + carry(atomicAdd(&planes[select(word, thread, own.low == 0u)], own.low), own.low);
        words[i] = word + slice.len;
    }
    // Nothing is carried out of the last digit.
    while any(rest != vec4u()) {
        //#unroll
        for (var i = 0u; i < 4u; i++) {
            rest[i] = carry(atomicAdd(&planes[select(words[i], thread, rest[i] == 0u)], rest[i]), rest[i]);
        }
        words += slice.len;
    }
}

// The tiles are read from the last, which may still be in the cache.
fn from_the_end(tiles: vec4u) -> vec4u {
    return params.tiles - 1u - min(tiles, vec4u(params.tiles - 1u));
}

fn four_runs(range: u32, tiles: vec4u) -> vec4u {
    let at = (from_the_end(tiles) << vec4u(params.range_bits)) + range;
    return select(vec4u(), vec4u(runs[at.x], runs[at.y], runs[at.z], runs[at.w]), tiles < vec4u(params.tiles));
}

// A team reads four runs at once, and asks for the next four before that, to hide the waits.
fn add_runs(slice: Slice, range: u32, thread: u32) {
    let team = 1u << params.team_bits;
    var tiles = 4u * (thread >> params.team_bits) + vec4u(0u, 1u, 2u, 3u);
    var coming = four_runs(range, tiles);
    while tiles.x < params.tiles {
        let starts = from_the_end(tiles) * TILE + (coming & vec4u(0xffffu));
        let lens = coming >> vec4u(16u);
        let lasts = min(max(starts + lens, vec4u(1u)), vec4u(params.tiles * TILE)) - 1u;
        tiles += vec4u((4u * THREADS) >> params.team_bits);
        coming = four_runs(range, tiles);
        for (var at = thread & (team - 1u); at < max(max(lens.x, lens.y), max(lens.z, lens.w)); at += team) {
            var heads: vec4u;
            var mantissas: vec4u;
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                let update = split_updates[min(starts[i] + at, lasts[i])];
                heads[i] = update.x;
                mantissas[i] = update.y;
            }
            add(slice, thread, heads, mantissas, vec4u(at) < lens);
        }
    }
}

fn joined(slice: Slice, seat: u32, previous: u32) -> u32 {
    if slice.digits <= 3u && !slice.has_infinities {
        var terms = vec3u();
        //#unroll
        for (var digit = 0u; digit < 3u; digit++) {
            if digit < slice.digits { terms[digit] = atomicLoad(&planes[digit * slice.len + seat]); }
        }
        let attempt = few_digits_result(terms, slice.first_digit, previous, 0u);
        if attempt.is_right { return attempt.bits; }
    }
    var total = Total();
    for (var digit = 0u; digit < slice.digits; digit++) {
        total[slice.first_digit + digit] = atomicLoad(&planes[digit * slice.len + seat]);
    }
    if slice.has_infinities { total[DIGITS] = atomicLoad(&planes[slice.digits * slice.len + seat]); }
    return result(&total, previous, 0u);
}

fn kernel(group: u32, thread: u32) {
    if is_declined() { return; }
    let reached = tally[0].y;
    let digit_bits = reached & low_bits(DIGITS);
    let first_digit = firstTrailingBit(digit_bits | (1u << (DIGITS - 1u)));
    let digits = firstLeadingBit(digit_bits | (1u << first_digit)) + 1u - first_digit;
    let has_infinities = reached != digit_bits;
    let slices = (params.range_len - 1u) / (SLOTS / (digits + u32(has_infinities))) + 1u;
    let len = (params.range_len - 1u) / slices + 1u;
    let range = group / slices;
    if (range >> params.range_bits) != 0u { return; }
    let slice = Slice(group % slices * len, len, first_digit, digits, has_infinities);

    //#unroll
    for (var i = 0u; i < SLOTS / THREADS; i++) {
        atomicStore(&planes[i * THREADS + thread], 0u);
    }
    workgroupBarrier();
    add_runs(slice, range, thread);
    workgroupBarrier();

    // Each result is asked for a turn before it is needed.
    var index = index_of(range, slice.first_seat + thread);
    var previous = previous_result(select(0u, index, thread < len && index < params.target_count));
    for (var seat = thread; seat < len && index < params.target_count; seat += THREADS) {
        let next_index = index_of(range, slice.first_seat + seat + THREADS);
        let next = previous_result(select(index, next_index, seat + THREADS < len && next_index < params.target_count));
        store_result(index, joined(slice, seat, previous));
        index = next_index;
        previous = next;
    }
}
