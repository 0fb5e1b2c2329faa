// What the kernels share that search a sorted set, which may come in pages.

//#import trim/parts/outputs
//#import trim/parts/set_cuts
//#import trim/parts/tree

struct Params {
    // Where each measure's results begin, or NOT_WANTED.
    planes: array<vec4u, 2>,
    // If not 0, there is one set, of which `sorted` holds only some pages of 1 << page_shift samples.
    page_shift: u32,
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

fn plane_of(measure: u32) -> u32 {
    return params.planes[measure / 4u][measure % 4u];
}

fn store_cut(index: u32, cut: Cut, rounds: u32) {
    if params.page_shift != 0u { cuts[1] = vec4u(lacking); }
    cuts[index] = vec4u(cut.present, cut.low, cut.kept, rounds);
}
