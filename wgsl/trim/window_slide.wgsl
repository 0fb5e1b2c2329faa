// Windows of any shape, in a tile that has been sorted. A thread takes a run of results. It keeps cursors in the order of
// the tile, each with a count of the window's members below it, and corrects those by the samples that enter and leave.
// Each result then moves a cursor only as far as its rank has changed.

//#import trim/parts/outputs
//#import trim/parts/ranked
//#if SLIDE_FOLDED
//#import trim/parts/copies
//#else
//#import trim/parts/members
//#endif
//#if SLIDE_SUMS || SLIDE_FOLDED
//#import trim/parts/running_sum

var<storage, read> unsorted: array<Sample>;
//#endif
//#if SLIDE_SUMS
//#import trim/parts/first_window
//#endif

struct Params {
    run_len: u32,
    runs: u32,
    // A run stops once it has made so many visits, unless that is ALL_BITS. If `finishes`, a thread makes one of the results that were left.
    most_visits: u32,
    finishes: u32,
    // A span is a stretch of the window along the first axis. A footprint lists its own from `first_span`: where each
    // begins, on axes that take these steps in a tile, and its length.
    spans: u32,
    first_span: u32,
    span_steps: vec3u,
}

var<storage, read> sorted: array<Sample>;
var<storage, read> ranks: array<u32>;
// How many results each run has made.
var<storage, read_write> progress: array<u32>;

// Three cursors, of which a mean takes two and a quantile one.
var<private> ats: vec3u;
var<private> belows: vec3u;
var<private> present: u32;

fn tile_sample(rank: u32) -> Sample {
    return sorted[row_start + min(rank, params.row_len - 1u)];
}

fn sorts_last(sample: Sample) -> bool {
    return is_missing(sample) | is_same(sample, MISSING);
}

fn cursor_of(which: vec3<bool>) -> Cursor {
    return Cursor(select(select(ats.z, ats.y, which.y), ats.x, which.x), select(select(belows.z, belows.y, which.y), belows.x, which.x));
}

fn put_cursor(which: vec3<bool>, cursor: Cursor) {
    ats = select(ats, vec3u(cursor.at), which);
    belows = select(belows, vec3u(cursor.below), which);
}

fn move_cursor(which: vec3<bool>, rank: u32) {
    var stride = Stride(cursor_of(which), 0u, 0u, false);
    while !stride.has_arrived {
        stride = stride_towards(stride.cursor, rank);
    }
    put_cursor(which, stride.cursor);
}

// By the nearest cursor. Those that have never moved come along.
fn sample_ranked(rank: u32) -> Sample {
    var which = vec3(true, false, false);
//#if !SLIDE_PICKS
    let distances = abs(vec3i(belows - rank));
    let is_nearest = distances == vec3i(min(min(distances.x, distances.y), distances.z));
    which = vec3(is_nearest.x, is_nearest.y & !is_nearest.x, !is_nearest.x & !is_nearest.y) | vec3(all(ats == vec3u()));
//#endif
    move_cursor(which, rank);
    return tile_sample(cursor_of(which).at);
}

fn write_ranked(index: u32, cut: Cut, guess: ptr<function, u32>) {
    write_count(index, cut);
    var value = NOT_A_NUMBER;
//#if SLIDE_MAD || SLIDE_FOLDED
    if cut.kept != 0u && params.rule.finish == FINISH_MAD { value = mad_of_all(cut, guess); }
//#endif
//#if !SLIDE_MAD
    if cut.kept != 0u && params.rule.finish != FINISH_MAD {
        var range: Range;
        for (var rank = cut.low; rank < cut.low + cut.kept; rank++) {
            range.highest = sample_ranked(rank);
            range.lowest = select(range.lowest, range.highest, rank == cut.low);
        }
//#if !ANY_TYPE
        if gives_f32() && is_same(range.lowest, range.highest) {
            write_f32(index, select(range.lowest, 0u, range.lowest == SIGN_BIT));
            return;
        }
//#endif
        value = between(range, cut, params.rule.finish == FINISH_LINEAR);
    }
//#endif
    write_number(index, value);
}

//#if SLIDE_SUMS || SLIDE_FOLDED
// The sum is that of the members from the first cursor to just before the second.
fn write_mean(index: u32, cut: Cut, sum: ptr<function, RunningSum>, digits: ptr<function, Digits>) {
    for (var side = 0u; side < select(0u, 2u, cut.kept != 0u); side++) {
        // Nothing need be added on the way to the first cut.
        let is_start = all(ats.xy == vec2u()) & (side == 0u);
        let which = vec3(side == 0u, (side == 1u) | is_start, false);
        let rank = cut.low + side * (cut.kept - 1u);
        var stride = Stride(cursor_of(which), 0u, 0u, false);
        let sign = select(SIGN_BIT, 0u, (rank >= stride.cursor.below) == (side == 1u));
        while !stride.has_arrived {
            stride = stride_towards(stride.cursor, rank);
            var passed = select(stride.passed, 0u, is_start);
//#if SLIDE_FOLDED
            if passed != 0u { count_in(sum, digits, tile_sample(stride.over), passed, sign); }
//#else
            while passed != 0u {
                let bits = vec2u(firstTrailingBit(passed), firstLeadingBit(passed));
                let two = Range(tile_sample(stride.chunk * CHUNK + bits.x), tile_sample(stride.chunk * CHUNK + bits.y));
                count_in(sum, digits, two.lowest, 1u, sign);
                passed ^= 1u << bits.x;
//#if !ANY_TYPE
                // Two at a time are faster, but for wide keys too slow for FXC to compile.
                if passed != 0u { count_in(sum, digits, two.highest, 1u, sign); }
                passed &= ~(1u << bits.y);
//#endif
            }
            (*sum).total = carried((*sum).total);
//#endif
        }
        put_cursor(which, stride.cursor);
    }
    let copies = vec2i(vec2u(belows.x - cut.low, cut.low + cut.kept - belows.y));
    write_running_mean(index, cut, Range(tile_sample(ats.x), tile_sample(ats.y)), *sum, digits, copies);
}

// One for samples like those that a window of this tile keeps, with room to grow.
fn likely_scale() -> i32 {
    let cut = full_cut();
    var end = 0u;
    for (var step = 1u << firstLeadingBit(params.row_len); step != 0u; step /= 2u) {
        end += select(step, 0u, end + step > params.row_len || sorts_last(tile_sample(end + step - 1u)));
    }
    let ranks = vec2u(vec2f(vec2u(cut.low, cut.low + cut.kept)) / f32(cut.present) * f32(max(end, 1u) - 1u));
    let range = Range(tile_sample(ranks.x), tile_sample(ranks.y));
    return select(scale_of(Range(tile_sample(end / 2u), tile_sample(end / 2u))), scale_of(range), is_finite(range)) + 1;
}
//#endif

// The indices in the tile of a sample that leaves the window at its next step and of one that enters, and their copies.
fn span_ends(span: u32, across: ptr<function, vec2u>) -> vec3u {
    let tiles = params.tiles;
    var cell = vec3u(0u, *across);
//#if SLIDE_FOLDED
    let is_short = tiles.are_short != vec3u();
    let width = select(tiles.sides.z, tiles.tile.z, is_short.z);
    cell += select(corner, vec3u(), is_short);
    var steps = corner.x + vec2u(0u, tiles.sides.x);
    if is_short.x {
        let folded = vec2u(fold(steps.x, tiles.lens.x, tiles.edge), fold(steps.y, tiles.lens.x, tiles.edge));
        steps = select(folded, min(steps, tiles.lens.xx), tiles.edge == EDGE_FILL);
    }
    let copies = copies_on_axes(cell);
    let ends = vec3u(index_in_tile(vec3u(steps.x, cell.yz)), index_in_tile(vec3u(steps.y, cell.yz)), copies.y * copies.z);
//#else
    let width = tiles.sides.z;
    var stretch = vec2u(index_in_tile(cell), tiles.sides.x);
    if params.has_footprint != 0u {
        let listed = footprint[params.first_span + span];
        stretch = vec2u(dot(listed.xyz, params.span_steps), listed.w);
    }
    let ends = vec3u(index_in_tile(corner) + stretch.x + vec2u(0u, stretch.y * tiles.tile.y * tiles.tile.z), 1u);
//#endif
    *across = select(*across + vec2u(0u, 1u), vec2u((*across).x + 1u, 0u), (*across).y + 1u == width);
    return ends;
}

fn kernel(group: u32, thread: u32) {
    let tiles = params.tiles;
    var rest = group * THREADS + thread;
    let z = split_off(&rest, tiles.block.z);
    let y = split_off(&rest, tiles.block.y);
    let left = split_off(&rest, select(1u, params.run_len, params.finishes != 0u));
    let run = (rest * tiles.block.y + y) * tiles.block.z + z;
    let x = split_off(&rest, params.runs) * params.run_len + left;
    if rest >= params.blocks || (params.finishes != 0u && left < progress[run]) {
        return;
    }
    let block = block_of_row(rest);
    let first = block.corner + vec3u(x, y, z);
    var len = 0u;
    if x < tiles.block.x && all(first < tiles.result_lens) {
        len = min(min(tiles.block.x - x, tiles.result_lens.x - first.x), select(params.run_len, 1u, params.finishes != 0u));
    }
    row_start = rest * params.row_len;
    corner = select(vec3u(x, y, z), first + tiles.firsts, tiles.are_short != vec3u());
//#if SLIDE_FOLDED
    find_phase();
//#endif
    if len != 0u { present = params.rule.full - absent_members(); }
    var guess = present / 2u;
//#if SLIDE_SUMS || SLIDE_FOLDED
    var sum = RunningSum(Total(), likely_scale(), 0);
    var digits: Digits;
//#endif
//#if SLIDE_SUMS
    find_cuts(len);
    if ats.x != ats.y { count_in_window(&sum, &digits); }
//#endif

    // A driver that cuts loops short ends this one too. So a result counts as made only once the next turn has begun.
    for (var turn = 0u; turn <= len; turn++) {
        if params.most_visits != ALL_BITS { progress[run] = select(turn, params.run_len, turn == len); }
        if turn == len || visits > params.most_visits { break; }
        var across = vec2u();
        for (var span = 0u; span < select(params.spans, 0u, turn == 0u); span++) {
            let ends = span_ends(span, &across);
            let moved = vec2u(ranks[row_start + ends.x], ranks[row_start + ends.y]);
            present += ends.z * (u32(moved.y != NO_RANK) - u32(moved.x != NO_RANK));
            belows += ends.z * (vec3u(vec3u(moved.y) < ats) - vec3u(vec3u(moved.x) < ats));
//#if SLIDE_SUMS || SLIDE_FOLDED
            if SLIDE_SUMS || is_mean() {
                let two = Range(unsorted[row_start + ends.x], unsorted[row_start + ends.y]);
                let are_kept = moved - ats.x < vec2u(ats.y - ats.x);
                if are_kept.x { count_in(&sum, &digits, two.lowest, ends.z, SIGN_BIT); }
                if are_kept.y { count_in(&sum, &digits, two.highest, ends.z, 0u); }
                sum.total = carried(sum.total);
            }
//#endif
        }
        corner.x += u32(turn != 0u);
        let index = block.results + dot(first + vec3u(turn, 0u, 0u), tiles.result_steps);
        let cut = cut_of(present);
//#if SLIDE_FOLDED
        find_phase();
        if is_mean() { write_mean(index, cut, &sum, &digits); } else { write_ranked(index, cut, &guess); }
//#endif
//#if SLIDE_SUMS
        write_mean(index, cut, &sum, &digits);
//#endif
//#if SLIDE_PICKS || SLIDE_MAD
        write_ranked(index, cut, &guess);
//#endif
    }
}
