//! Sorting networks, and the WGSL that applies one to the array `slots`.

/// Puts the smaller of two wires on the first.
type Exchange = (usize, usize);

/// The shortest known networks for 9 and 16 inputs (Floyd's and Green's), a layer to a line.
#[rustfmt::skip]
const NINE: &[Exchange] = &[
    (0, 3), (1, 7), (2, 5), (4, 8),
    (0, 7), (2, 4), (3, 8), (5, 6),
    (0, 2), (1, 3), (4, 5), (7, 8),
    (1, 4), (3, 6), (5, 7),
    (0, 1), (2, 4), (3, 5), (6, 8),
    (2, 3), (4, 5), (6, 7),
    (1, 2), (3, 4), (5, 6),
];
#[rustfmt::skip]
const SIXTEEN: &[Exchange] = &[
    (0, 13), (1, 12), (2, 15), (3, 14), (4, 8), (5, 6), (7, 11), (9, 10),
    (0, 5), (1, 7), (2, 9), (3, 4), (6, 13), (8, 14), (10, 15), (11, 12),
    (0, 1), (2, 3), (4, 5), (6, 8), (7, 9), (10, 11), (12, 13), (14, 15),
    (0, 2), (1, 3), (4, 10), (5, 11), (6, 7), (8, 9), (12, 14), (13, 15),
    (1, 2), (3, 12), (4, 6), (5, 7), (8, 10), (9, 11), (13, 14),
    (1, 4), (2, 6), (5, 8), (7, 10), (9, 13), (11, 14),
    (2, 4), (3, 6), (9, 12), (11, 13),
    (3, 5), (6, 8), (7, 9), (10, 12),
    (3, 4), (5, 6), (7, 8), (9, 10), (11, 12),
    (6, 7), (8, 9),
];

#[derive(Clone, Default)]
struct Network {
    exchanges: Vec<Exchange>,
    /// The wires from smallest to largest, after the exchanges.
    order: Vec<usize>,
}

impl Network {
    /// The shortest network that merging the known ones gives.
    fn sorting(len: usize) -> Self {
        let known = |len, exchanges: &[Exchange]| Self {
            exchanges: exchanges.iter().copied().filter(|&(_, high)| high < len).collect(),
            order: (0..len).collect(),
        };
        let mut best = vec![known(0, &[]), known(1, &[])];
        for len in 2..=len {
            let size = |left: &usize| {
                let right = len - left;
                best[*left].exchanges.len() + best[right].exchanges.len() + merge_size(*left, right)
            };
            let left = (len.div_ceil(3)..=len / 2).min_by_key(size).unwrap_or(len / 2);
            best.push(match len {
                9 => known(len, NINE),
                14..=16 => known(len, SIXTEEN),
                _ => best[left].beside(&best[len - left]),
            });
        }
        best.swap_remove(len)
    }

    fn beside(&self, other: &Self) -> Self {
        let first = self.order.len();
        let mut exchanges = self.exchanges.clone();
        exchanges.extend(other.exchanges.iter().map(|&(low, high)| (first + low, first + high)));
        let right: Vec<usize> = other.order.iter().map(|wire| first + wire).collect();
        let order = merge(&self.order, &right, &mut exchanges);
        Self { exchanges, order }
    }
}

/// Batcher's odd-even merge of two sorted lists of wires, of any lengths.
fn merge(left: &[usize], right: &[usize], exchanges: &mut Vec<Exchange>) -> Vec<usize> {
    match (left, right) {
        ([], wires) | (wires, []) => return wires.to_vec(),
        (&[low], &[high]) => {
            exchanges.push((low, high));
            return vec![low, high];
        }
        _ => {}
    }
    let alternate = |wires: &[usize], first| -> Vec<usize> {
        wires.iter().copied().skip(first).step_by(2).collect()
    };
    let even = merge(&alternate(left, 0), &alternate(right, 0), exchanges);
    let odd = merge(&alternate(left, 1), &alternate(right, 1), exchanges);
    let pairs = odd.iter().copied().zip(even[1..].iter().copied());
    exchanges.extend(pairs.clone());
    let rest = odd[pairs.len()..].iter().chain(&even[pairs.len() + 1..]).copied();
    [even[0]].into_iter().chain(pairs.flat_map(<[usize; 2]>::from)).chain(rest).collect()
}

fn merge_size(left: usize, right: usize) -> usize {
    if left * right <= 1 {
        return left * right;
    }
    let even = merge_size(left.div_ceil(2), right.div_ceil(2));
    even + merge_size(left / 2, right / 2) + (left + right - 1) / 2
}

/// `sort_slots()`, and `slot_at(index)`, which reads a slot without taking `slots` out of registers.
pub(super) fn wgsl(len: usize) -> String {
    let network = Network::sorting(len);
    let mut wires: Vec<String> = (0..len).map(|slot| format!("s{slot}")).collect();
    let mut text = String::from("fn sort_slots() {\n");
    for slot in 0..len {
        text += &format!("let s{slot} = slots[{slot}];\n");
    }
    for (step, &(low, high)) in network.exchanges.iter().enumerate() {
        let pair = format!("({}, {})", wires[low], wires[high]);
        text += &format!("let l{step} = min{pair}; let h{step} = max{pair};\n");
        (wires[low], wires[high]) = (format!("l{step}"), format!("h{step}"));
    }
    for (slot, &wire) in network.order.iter().enumerate() {
        text += &format!("slots[{slot}] = {};\n", wires[wire]);
    }
    format!("{text}}}\nfn slot_at(index: u32) -> i32 {{\nreturn {};\n}}\n", choice(0, len))
}

/// For two blocks of `len` entries: `sort_blocks` sorts each, and `merge_blocks` then makes them one.
pub(super) fn blocks_wgsl(len: usize) -> String {
    let block = Network::sorting(len);
    let second = |wire| len + wire;
    let mut both = block.clone();
    both.exchanges.extend(block.exchanges.iter().map(|&(low, high)| (second(low), second(high))));
    both.order.extend(block.order.iter().copied().map(second));
    let sorted = Network { exchanges: vec![], order: (0..len).collect() };
    let function = |name: &str, Network { exchanges, order }: Network| {
        let entries = format!("array<Entry, {}>", 2 * len);
        let mut text = format!("fn {name}(entries: {entries}) -> {entries} {{\n");
        text.extend((0..2 * len).map(|wire| format!("var e{wire} = entries[{wire}];\n")));
        text.extend(exchanges.iter().map(|(low, high)| format!("exchange(&e{low}, &e{high});\n")));
        let wires: String = order.iter().map(|wire| format!("e{wire}, ")).collect();
        format!("{text}return array({wires});\n}}\n")
    };
    function("sort_blocks", both) + &function("merge_blocks", sorted.beside(&sorted))
}

/// A tree of selects over `len` slots from `first`, by the bits of `index`.
fn choice(first: usize, len: usize) -> String {
    if len == 1 {
        return format!("slots[{first}]");
    }
    let half = len.next_power_of_two() / 2;
    let (lower, upper) = (choice(first, half), choice(first + half, len - half));
    format!("select({lower}, {upper}, (index & {half}u) != 0u)")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sorts 64 inputs of zeros and ones at once, one in each bit.
    fn sorts(network: &Network, mut wires: Vec<u64>) -> bool {
        for &(low, high) in &network.exchanges {
            (wires[low], wires[high]) = (wires[low] & wires[high], wires[low] | wires[high]);
        }
        network.order.windows(2).all(|pair| wires[pair[0]] & !wires[pair[1]] == 0)
    }

    #[test]
    fn short_networks_sort_every_input_of_zeros_and_ones() {
        for len in 1..=18 {
            let network = Network::sorting(len);
            for first in (0..1u64 << len).step_by(64) {
                let wire = |bit| (0..64).map(|at| (((first + at) >> bit) & 1) << at).sum();
                assert!(sorts(&network, (0..len).map(wire).collect()), "{len} inputs");
            }
        }
    }

    #[test]
    fn merges_join_every_pair_of_sorted_inputs() {
        for (left, right) in (1..=43).flat_map(|left| (left..=86).map(move |right| (left, right))) {
            let sorted = |len| Network { order: (0..len).collect(), ..Network::default() };
            let network = sorted(left).beside(&sorted(right));
            assert_eq!(network.exchanges.len(), merge_size(left, right));
            for zeros in 0..=right {
                let lefts = (0..left).map(|wire| (2u64 << wire) - 1);
                let rights = (0..right).map(|wire| if wire < zeros { 0 } else { u64::MAX });
                assert!(sorts(&network, lefts.chain(rights).collect()), "{left} and {right}");
            }
        }
    }

    #[test]
    fn networks_are_as_short_as_the_best_known_at_the_powers_of_two() {
        assert_eq!([8, 16, 32].map(|len| Network::sorting(len).exchanges.len()), [19, 60, 185]);
    }
}
