// Where the count and the cursor of each digit are, in the first split, whose tiles all share them. Atomics on
// neighbouring words queue up, so every eight digits are SPACING words from the next.

// From a digit's count to its cursor.
const TO_CURSOR = 8u;
// A word that no digit has.
const MARKS = 16u;

fn spaced_by(digit: u32, spacing: u32) -> u32 {
    return digit / 8u * spacing + digit % 8u;
}

fn spaced(digit: u32) -> u32 {
    return spaced_by(digit, SPACING);
}
