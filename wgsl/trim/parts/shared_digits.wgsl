// Digits that many threads add to, in the words of the importer's `fn add_to_shared(at: u32, amount: u32) -> u32`,
// which returns what was there.

//#import lib/digits

fn share_digits(digits: ptr<function, Digits>, index: u32) {
    for (var digit = (*digits)[FIRST_AT]; digit < (*digits)[END_AT]; digit++) {
        var amount = (*digits)[digit];
        for (var above = digit; amount != 0u && above < DIGITS; above++) {
            amount = carry(add_to_shared(index * DIGITS + above, amount), amount);
        }
    }
}

// In place of what `digits` held.
fn take_shared_digits(digits: ptr<function, Digits>, index: u32) {
    for (var digit = 0u; digit < DIGITS; digit++) {
        (*digits)[digit] = add_to_shared(index * DIGITS + digit, 0u);
    }
    note_digits(digits, 0u, DIGITS);
}
