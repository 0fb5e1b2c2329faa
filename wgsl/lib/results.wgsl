// Results in the importer's format `params.result`. Those of under 32 bits share their words with others.

//#import lib/elements

var<storage, read_write> results: array<atomic<u32>>;

fn raw_result(element: u32) -> vec2u {
    let index = params.results_at + element;
    let at = words_of_element(index, params.result);
    return raw_in(vec2u(atomicLoad(&results[at.x]), atomicLoad(&results[at.y])), index, params.result);
}

fn store_raw_result(element: u32, raw: vec2u) {
    let index = params.results_at + element;
    let at = words_of_element(index, params.result);
    if params.result.bits < 32u {
        atomicXor(&results[at.y], (raw.y ^ raw_result(element).y) >> depth_in_word(index, params.result));
        return;
    }
    if params.result.bits == 64u { atomicStore(&results[at.x], raw.x); }
    atomicStore(&results[at.y], raw.y);
}
