// The array `values`. With ANY_TYPE they are raw, in the importer's format `params.value`, and else words.

var<storage, read> values: array<u32>;

//#if ANY_TYPE
//#import lib/elements

fn value_at(element: u32) -> vec2u {
    let index = params.values_at + element;
    let at = words_of_element(index, params.value);
    return raw_in(vec2u(values[at.x], values[at.y]), index, params.value);
}
//#else
fn value_at(element: u32) -> u32 {
    return values[params.values_at + element];
}
//#endif
