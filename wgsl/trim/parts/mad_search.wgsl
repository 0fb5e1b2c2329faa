// Finds the median distance from the median, in a run of the samples that the importer's
// `fn sample_ranked(rank: u32) -> Sample` gives in order.
//
// The k + 1 samples that are nearest to the median are neighbours. So a window of that many is moved up, one end at a
// time, until its upper end is as far from the median as its lower. The end that it then stops on is the one wanted.
// The importer's `fn is_balanced(ends: Range, middles: Range) -> bool` says when that is.

//#import lib/search
//#import trim/parts/sample

// The one or two samples whose distances make the MAD.
struct Typical {
    samples: Range,
    are_below: vec2<bool>,
    // The moves of the window, which is a good guess for a similar run.
    moves: u32,
}

fn middles_of(run: vec2u) -> Range {
    return Range(sample_ranked(middle_of(run - vec2u(0u, 1u))), sample_ranked(middle_of(run)));
}

// The middles are finite.
fn typical_of(run: vec2u, middles: Range, guess: u32) -> Typical {
    let len = run.y - run.x;
    var typical: Typical;
    typical.moves = guess;
    for (var k = (len - 1u) / 2u; k <= len / 2u; k++) {
        var hunt = hunt_from(typical.moves, vec2u(0u, 2u * (len - 1u - k)));
        while hunt.span.x < hunt.span.y {
            let ends = Range(sample_ranked(run.x + hunt.next / 2u), sample_ranked(run.x + (hunt.next + 1u) / 2u + k));
            hunt = hunted(hunt, is_balanced(ends, middles));
        }
        let is_low = hunt.span.x % 2u == 1u;
        let sample = sample_ranked(run.x + hunt.span.x / 2u + select(k, 0u, is_low));
        let is_first = k == (len - 1u) / 2u;
        typical.samples = Range(select(typical.samples.lowest, sample, is_first), sample);
        typical.are_below = vec2(select(typical.are_below.x, is_low, is_first), is_low);
        typical.moves = hunt.span.x - u32(k != len / 2u && hunt.span.x != 0u);
    }
    return typical;
}
