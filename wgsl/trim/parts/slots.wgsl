// The keys in a thread's registers, which the generated `sort_slots` puts in order.

//#import trim/parts/rule

struct Params {
    // How far each slot's sample is from the first of its stack or window.
    offsets: array<vec4u, SLOT_QUADS>,
}

var<private> slots: array<i32, SLOTS>;

fn offset_of(slot: u32) -> u32 {
    return params.offsets[slot / 4u][slot % 4u];
}

fn first_slot_above(key: i32) -> u32 {
    var first = SLOTS;
    //#unroll
    for (var i = 0u; i < SLOTS; i++) {
        first = select(first, SLOTS - 1u - i, slots[SLOTS - 1u - i] > key);
    }
    return first;
}

// Fills the slots that a short stack or window leaves over, which the first FILLED never are.
fn pad_slots(key: i32) {
    if params.rule.full < SLOTS {
        //#unroll
        for (var i = FILLED; i < SLOTS; i++) {
            slots[i] = select(key, slots[i], i < params.rule.full);
        }
    }
}
