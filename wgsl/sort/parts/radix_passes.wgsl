// What a pass of the radix sort has to do. One on a digit that all keys agree on only moves them to the
// other array, and two such passes in a row are left out.

struct Params {
    shift: u32,
    // A bit for each pass: those that know which digits vary, and those that may be left out.
    informed: u32,
    optional: u32,
}

// A bit for each digit in which some key differs from the first. The first count finds them.
var<storage, read> varying_digits: array<u32>;

struct Pass {
    only_moves: bool,
    is_left_out: bool,
}

fn this_pass() -> Pass {
    var agreed = params.informed;
    if agreed != 0u { agreed &= ~varying_digits[0]; }
    let own = params.shift / 8u;
    let free = agreed & params.optional;
    // Passes pair off from the start of each run of them.
    let run_so_far = countLeadingZeros(~(free << (31u - own)));
    let has_partner = (run_so_far % 2u == 0u) | (((free >> (own + 1u)) & 1u) != 0u);
    return Pass(((agreed >> own) & 1u) != 0u, (run_so_far != 0u) & has_partner);
}
