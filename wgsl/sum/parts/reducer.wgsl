// Which reduction a dispatch computes, and of what type of value. Each form of running total supplies `Total`,
// `accumulate` and `result`. With ANY_TYPE a value is raw, as in lib/elements, and else it has 32 bits.

//#import codes/Op
//#import lib/floats
//#if TOTAL_WORD
//#import codes/Kind
//#import sum/parts/total_word
//#endif
//#if TOTAL_F32
//#import sum/parts/total_f32
//#endif
//#if ANY_DIGITS
//#import sum/parts/total_any
//#endif
//#if TOTAL_EXTREME
//#import sum/parts/total_extreme
//#endif

struct Params {
    op: u32,
    // The words of a cell.
    words: u32,
    // Results are overwritten, not joined.
    fresh: u32,
//#if ANY_TYPE
    value: Format,
    result: Format,
    skips_nan: u32,
    // A cell has so many digits, from this one of a total.
    digits: u32,
    first_digit: u32,
//#else
    kind: u32,
//#endif
}

const NONE = 0xffffffffu;

//#if ANY_TYPE
alias Value = vec2u;

fn is_skipped(value: Value) -> bool {
    return (params.skips_nan != 0u) & is_raw_nan(value, params.value);
}
//#else
alias Value = u32;
//#endif

fn is_extreme() -> bool {
    return TOTAL_EXTREME | (params.op == OP_MIN) | (params.op == OP_MAX);
}

//#if HAS_DIGITS
// After a cell's digits come the infinities that it has seen, and then, where that matters, its number of terms.
fn cell_digits() -> u32 {
//#if ANY_TYPE
    return params.digits;
//#else
    return DIGITS;
//#endif
}

fn has_count() -> bool {
    return params.words > cell_digits() + 1u;
}
//#endif
