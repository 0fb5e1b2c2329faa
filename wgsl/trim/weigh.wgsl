// The weighted mean of what is kept of each sorted stack. Both its sums are exact, and so is the rounding of their ratio.

//#import lib/arithmetic
//#import lib/ratio
//#import trim/parts/blocks
//#import trim/parts/outputs
//#import trim/parts/sorted_runs

struct Params {
    // Whether a thread adds a block, or finishes a stack.
    adds_blocks: u32,
}

// The frame of each sorted sample, and SIGN_BIT if it is missing.
var<storage, read> frames: array<u32>;
// An f64 for each frame.
var<storage, read> weights: array<vec2u>;
// Each stack's Cut.
var<storage, read> cuts: array<vec4u>;

// The positions of `run`, but for those `skipped`. Winsorizing moves a sample to the range of the kept ones.
fn add_weighted(products: ptr<function, Digits>, total: ptr<function, Digits>, run: vec2u, skipped: vec2u, kept: Run) {
    for (var step = run.x; step < run.y - (skipped.y - skipped.x); step++) {
        let position = step + select(0u, skipped.y - skipped.x, step >= skipped.x);
        let weight = number_of(weights[frames[position] & ~SIGN_BIT], F64);
        add_number(total, weight);
        let product = number_product(number_in(sorted[clamp(position, kept.start, kept.end - 1u)]), weight);
        for (var half = 0; half < 2; half++) {
            let size = vec4u(select(product.size.xy, product.size.zw, half == 1), 0u, 0u);
            add_number(products, Number(product.sign, size, product.exponent + 64 * half, product.infinities));
        }
    }
}

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    let is_block = params.adds_blocks != 0u;
    if at >= select(params.sets, params.sorted_len / BLOCK, is_block) {
        return;
    }
    let stack = select(at, set_at(at * BLOCK), is_block);
    enter_set(stack);
    let given = cuts[stack];
    var cut = Cut(given.x, given.y, given.z);
    let run = run_of(select(cut.low, 0u, is_winsorized()), select(cut.kept, cut.present, is_winsorized() && cut.kept != 0u));
    if is_block && (at < run.first_block || at >= run.end_block) {
        return;
    }
    var products: Digits;
    var total: Digits;
    var skipped = vec2u();
    if !is_block && run.first_block < run.end_block {
        skipped = vec2u(run.first_block, run.end_block) * BLOCK;
        take_shared_digits(&products, 2u * run.first_block);
        take_shared_digits(&total, 2u * run.first_block + 1u);
    }
    let kept = run_of(cut.low, cut.kept);
    add_weighted(&products, &total, select(vec2u(run.start, run.end), vec2u(at, at + 1u) * BLOCK, is_block), skipped, kept);
    // No weights reach the last digit of their total, so it carries the infinities that the products met.
    if is_block {
        share_digits(&products, 2u * run.first_block);
        share_digits(&total, 2u * run.first_block + 1u);
        if products[INFINITIES_AT] != 0u { atomicOr(&shared_words[(2u * run.first_block + 2u) * DIGITS - 1u], products[INFINITIES_AT]); }
        return;
    }
    products[INFINITIES_AT] |= total[DIGITS - 1u];
    total[DIGITS - 1u] = 0u;
    let divisor = number_of_digits(&total);
    var mean = NOT_A_NUMBER;
    if is_zero_number(divisor) { cut.kept = 0u; } else { mean = ratio_of(&products, &total, divisor, params.result); }
    write_count(stack, cut);
    write_number(stack, mean);
}
