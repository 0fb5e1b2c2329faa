// Takes the searches of very deep stacks one digit further, or writes their results.

//#import trim/parts/between
//#import trim/parts/mean
//#import trim/parts/searches

alias Kept = u32;

fn store_record(stack: u32, record: u32, words: vec4u) {
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        atomicStore(&tallies[12u * stack + 4u * record + i], words[i]);
    }
}

fn choose(stack: u32) {
    let first = first_tally(stack);
    let digits = 1u << params.digit_bits;
    var ranks = vec2u(search_of(stack, 0u).rank, search_of(stack, 1u).rank);
    if params.known == 0u {
        var present = vec4u();
        for (var digit = 0u; digit < digits; digit += 4u) {
            present += tallies_from(first + digit);
        }
        let cut = cut_of(present.x + present.y + present.z + present.w);
        store_record(stack, 2u, vec4u(cut.present, cut.low, cut.kept, 0u));
        ranks = vec2u(cut.low, cut.low + max(cut.kept, 1u) - 1u);
    }
    let agree = all(search_of(stack, 0u).prefix == search_of(stack, 1u).prefix);
    for (var side = 0u; side < 2u; side++) {
        var search = search_of(stack, side);
        var rank = select(ranks.x, ranks.y, side == 1u);
        var chosen = 0u;
        for (var digit = 0u; digit < digits; digit += 4u) {
            let four = tallies_from(first + select(side * digits, 0u, agree) + digit);
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                if rank < four[i] {
                    chosen = digit + i;
                    search = Search(search.prefix, rank, four[i]);
                }
                rank -= four[i];
            }
        }
        let placed = raised(vec4u(chosen, 0u, 0u, 0u), 64u - params.known - params.digit_bits).xy;
        store_record(stack, side, vec4u(search.prefix | placed, search.rank, search.ties));
    }
}

fn add_kept(digits: ptr<function, Digits>, stack: Kept) {
    take_shared_digits(digits, stack);
}

fn finish(stack: u32) {
    let given = tallies_from(12u * stack + 8u);
    let cut = Cut(given.x, given.y, given.z);
    if params.rule.finish == FINISH_LINEAR && cut.kept != 0u {
        write_count(stack, cut);
        write_number(stack, between(kept_range(stack), cut, true));
        return;
    }
    let low = search_of(stack, 0u);
    write_mean(stack, cut, kept_range(stack), spoiled(Total()), vec2u(low.ties - low.rank, search_of(stack, 1u).rank + 1u), stack);
}

fn kernel(group: u32, thread: u32) {
    let stack = group * THREADS + thread;
    if stack >= params.count {
        return;
    }
    if params.step == STEP_CHOOSE { choose(stack); } else { finish(stack); }
}
