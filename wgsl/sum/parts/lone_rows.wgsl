// Sums of floats in which a wide row is usually its target's only one. Each result then takes one addition.

//#import sum/parts/results
//#import sum/parts/runs

// Both are finite. Seven spare bits under the mantissas are enough to round by, if the lowest says whether
// any fell off.
fn sum_of_two(previous: u32, bits: u32) -> u32 {
    let swap = (previous << 1u) < (bits << 1u);
    let large = select(previous, bits, swap);
    let small = select(bits, previous, swap);
    let shift = min(place_of(large) - place_of(small), 31u);
    let whole = mantissa_of(small) << 7u;
    let aligned = (whole >> shift) | u32(((whole >> shift) << shift) != whole);
    let size = (mantissa_of(large) << 7u) + u32(with_sign_of(aligned, large ^ small));
    let exponent = i32(place_of(large)) + LOWEST_EXPONENT - 7;
    let sum = rounded(normalized(large & SIGN_BIT, vec4u(max(size, 1u), 0u, 0u, 0u), exponent));
    return select(select(sum, 0u, size == 0u), previous, is_zero_float(bits));
}

// Joins columns `team` apart of the run's one row to the results, unless something there is not finite.
fn add_lone_row(segment: u32, run: Run, team: u32) -> bool {
    let first_result = target_of(segment) * params.width;
    let first_value = order[run.first] * params.width + params.values_at;
    var previous: array<u32, COLUMNS>;
    var own: array<u32, COLUMNS>;
    var largest = 0u;
    //#unroll
    for (var i = 0u; i < COLUMNS; i++) {
        let column = select(run.column, run.column + i * team, run.column + i * team < params.width);
        previous[i] = previous_result(first_result + column);
        own[i] = values[first_value + column];
        largest = max(largest, max(previous[i] << 1u, own[i] << 1u));
    }
    if largest >= (INFINITY_BITS << 1u) { return false; }
    //#unroll
    for (var i = 0u; i < COLUMNS; i++) {
        let column = run.column + i * team;
        if column < params.width { store_result(first_result + column, sum_of_two(previous[i], own[i])); }
    }
    return true;
}
