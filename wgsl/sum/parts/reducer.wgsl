// Which reduction a dispatch computes, and of what kind of number. Each form of running total
// supplies `Total`, `term`, `accumulate` and `result`.

//#import codes/Kind
//#import codes/Op
//#import lib/floats
//#if TOTAL_WORD
//#import sum/parts/total_word
//#else
//#import sum/parts/total_digits
//#endif

struct Params {
    op: u32,
    kind: u32,
}

const NONE = 0xffffffffu;
// From so many cells of floats, a word after them says which digits are in use, and only those are read.
const MANY_CELLS = 8000u;

fn is_extreme() -> bool {
    return (params.op == OP_MIN) | (params.op == OP_MAX);
}

// The result of reducing nothing.
fn identity() -> u32 {
    if params.op == OP_MEAN { return NAN_BITS; }
    if !is_extreme() { return 0u; }
    if params.kind == KIND_FLOAT { return INFINITY_BITS | select(0u, SIGN_BIT, params.op == OP_MAX); }
    return select(0u, ALL_BITS, params.op == OP_MIN) ^ select(0u, SIGN_BIT, params.kind == KIND_SIGNED);
}
