// Finds what is kept of each sorted set, clipping it if need be, and writes every measure of it but a mean.

//#import codes/Measured
//#import trim/parts/clip
//#import trim/parts/outputs
//#import trim/parts/ranked
//#import trim/parts/set_cuts
//#import trim/parts/tree

struct Params {
    // Where each measure's results begin, or NOT_WANTED.
    planes: array<vec4u, 2>,
    is_first: u32,
    // The rounds that one dispatch may take. A set that needs more after the last has no result.
    most_rounds: u32,
    is_last: u32,
    // If not 0, there is one set, of which `sorted` holds only some pages of 1 << page_shift samples.
    page_shift: u32,
//#if !ANY_TYPE
    zero: u32,
//#endif
}

// For each set: its Cut, and the rounds that it has been through, or DONE. With pages, there follow the first page that
// was found to be absent, and then where each page is, four to a vector.
var<storage, read_write> cuts: array<vec4u>;

const NOT_WANTED = ALL_BITS;
const DONE = ALL_BITS;
const NO_PAGE = ALL_BITS;

var<private> lacking: u32 = NO_PAGE;

fn sample_ranked(rank: u32) -> Sample {
    var position = set_start + rank;
    if params.page_shift != 0u {
        let page = min(rank, set_len - 1u) >> params.page_shift;
        let slot = cuts[2u + page / 4u][page % 4u];
        lacking = select(lacking, page, (slot == NO_PAGE) & (lacking == NO_PAGE));
        position = (select(slot, 0u, slot == NO_PAGE) << params.page_shift) | (rank & low_bits(params.page_shift));
    }
    return sorted[position];
}

// A quantile or a MAD keeps all that is present.
fn measure_of(measure: u32, cut: Cut, clipping: Clipping) -> Number {
    let run = select(vec2u(0u, cut.present), vec2u(cut.low, cut.low + cut.kept), is_mean());
    var value = NOT_A_NUMBER;
    if measure == MEASURE_STATISTIC {
        value = mad_or_quantile(cut);
    } else if measure == MEASURE_DEVIATION {
        if is_finite(range_of(run)) {
            let len = run.y - run.x;
            value = number_over(scaled_deviation(moments_of(run, middles_of(run).lowest), len), len, params.result);
        }
    } else if measure != MEASURE_MEDIAN && params.clip.rounds != 0u {
        value = clipping.lower;
        if measure == MEASURE_UPPER_BOUND { value = clipping.upper; }
    } else {
        let end = select(vec2u(run.x, run.x + 1u), vec2u(run.y - 1u, run.y), measure == MEASURE_UPPER_BOUND);
        value = between(middles_of(select(end, run, measure == MEASURE_MEDIAN)), cut, false);
    }
    return value;
}

fn kernel(group: u32, thread: u32) {
    let index = group * THREADS + thread;
    if index >= params.sets || (params.is_first == 0u && cuts[index].w == DONE) {
        return;
    }
    enter_set(index);
    var cut = cut_by_rule(index);
    var clipping: Clipping;
    clipping.done = true;
    if params.clip.rounds != 0u {
        let finite = finite_of(cut);
        clipping = start_clipping(finite);
        if params.is_first == 0u {
            let earlier = cuts[index];
            clipping.run = vec2u(earlier.y, earlier.y + earlier.z);
            clipping.rounds = earlier.w;
        }
        for (var round = 0u; round < params.most_rounds && !clipping.done; round++) {
            clip_once(&clipping, finite);
        }
        cut = Cut(cut.present, clipping.run.x, max(clipping.run.y, clipping.run.x) - clipping.run.x);
        if !clipping.done && params.is_last != 0u {
            cut.kept = 0u;
            clipping.done = true;
        }
    }
    if clipping.done {
        write_count(index, cut);
        for (var measure = 0u; measure <= MEASURE_UPPER_BOUND; measure++) {
            let plane = params.planes[measure / 4u][measure % 4u];
            if plane != NOT_WANTED {
                var value = NOT_A_NUMBER;
                if cut.kept != 0u { value = measure_of(measure, cut, clipping); }
                write_quotient(plane + index, value, 1u);
            }
        }
    }
    if params.page_shift != 0u { cuts[1] = vec4u(lacking); }
    cuts[index] = vec4u(cut.present, cut.low, cut.kept, select(clipping.rounds, DONE, clipping.done));
}
