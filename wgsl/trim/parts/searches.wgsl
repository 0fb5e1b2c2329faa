// Very deep stacks, each shared among many workgroups. Both cuts are found from tallies of the keys, a few bits to a
// pass, and a last pass adds what lies between. The samples may come a chunk at a time, once for each pass.

//#import codes/TallyStep
//#import trim/parts/sample
//#import trim/parts/stored_digits

struct Params {
    step: u32,
    count: u32,
    // So many leading bits are known of the lowest and highest kept samples, and a pass tallies `digit_bits` more.
    known: u32,
    digit_bits: u32,
}

// Three records of four words for each stack: its two searches and its Cut. Then for each stack the tallies of the low
// cut and those of the high. The first serve both while the two agree.
var<storage, read_write> tallies: array<atomic<u32>>;

// The sample sought is number `rank` of the `ties` whose keys begin with `prefix`.
struct Search {
    prefix: vec2u,
    rank: u32,
    ties: u32,
}

fn tallies_from(at: u32) -> vec4u {
    return vec4u(atomicLoad(&tallies[at]), atomicLoad(&tallies[at + 1u]), atomicLoad(&tallies[at + 2u]), atomicLoad(&tallies[at + 3u]));
}

fn first_tally(stack: u32) -> u32 {
    return 12u * params.count + (stack << (params.digit_bits + 1u));
}

fn search_of(stack: u32, side: u32) -> Search {
    let words = select(tallies_from(12u * stack + 4u * side), vec4u(), params.known == 0u);
    return Search(words.xy, words.z, words.w);
}

fn kept_range(stack: u32) -> Range {
    return Range(sample_of_pair(search_of(stack, 0u).prefix), sample_of_pair(search_of(stack, 1u).prefix));
}
