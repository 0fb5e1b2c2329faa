// Sorts keys that rise and then fall, or the other way about. SLOTS is 2 to the power of LEVELS.

fn merged(bitonic: array<i32, SLOTS>) -> array<i32, SLOTS> {
    var keys = bitonic;
    //#unroll
    for (var level = 0u; level < LEVELS; level++) {
        //#unroll
        for (var i = 0u; i < SLOTS / 2u; i++) {
            let low = i + (i & ~((SLOTS >> (level + 1u)) - 1u));
            let high = low + (SLOTS >> (level + 1u));
            let least = min(keys[low], keys[high]);
            keys[high] = max(keys[low], keys[high]);
            keys[low] = least;
        }
    }
    return keys;
}
