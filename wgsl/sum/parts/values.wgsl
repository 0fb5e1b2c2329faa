// The values of a reduction.

//#import sum/parts/reducer

var<storage, read> values: array<u32>;

fn value_at(element: u32) -> Value {
    let index = params.values_at + element;
//#if ANY_TYPE
    let at = words_of_element(index, params.value);
    return raw_in(vec2u(values[at.x], values[at.y]), index, params.value);
//#else
    return values[index];
//#endif
}
