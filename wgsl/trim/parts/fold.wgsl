//#import codes/EdgeKind

// The position whose sample stands at `at`, an i32, on an axis of `len` whose edges are not filled.
fn fold(at: u32, len: u32, edge: u32) -> u32 {
    if at < len {
        return at;
    }
    let before = i32(at) < 0;
    // How many places lie between `at` and the edge, and then between the edge and the answer.
    let beyond = select(at - len, ~at, before);
    var inward = 0u;
    if edge == EDGE_WRAP {
        inward = len - 1u - beyond % len;
    } else if edge != EDGE_NEAREST {
        // A mirror does not repeat the sample at the edge.
        let skip = u32(edge == EDGE_MIRROR);
        let period = max(2u * (len - skip), 1u);
        let phase = (beyond + skip) % period;
        inward = select(period + skip - 1u - phase, phase, phase < len);
    }
    return select(len - 1u - inward, inward, before);
}
