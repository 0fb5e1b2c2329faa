//! One random block, for the differential test.

use rankfold::{Element, UnsignedKey, f16};

use super::drive::Case;
use crate::differential::Draw;
use crate::exact::{Layout, from_bits};

pub fn check(draw: &mut Draw) {
    let checks: [fn(&mut Draw); 16] = [
        prefix_sum,
        prefix_sum,
        prefix_sum,
        compact::<u32>,
        compact::<f32>,
        compact::<i8>,
        compact::<f64>,
        gather::<f32>,
        gather::<u8>,
        gather::<f16>,
        gather::<i64>,
        offsets::<u32>,
        offsets::<u64>,
        fill::<u8>,
        fill::<f32>,
        fill::<f64>,
    ];
    draw.most = draw.most_bound(8);
    draw.pick(&checks)(draw);
}

fn case<'a>(draw: &mut Draw<'a>, len: usize) -> Case<'a> {
    Case { gpu: draw.gpu, route: draw.route, count: draw.count(len) }
}

fn any<T: Element>(draw: &mut Draw, len: usize) -> Vec<T> {
    (0..len).map(|_| from_bits(draw.rng.u64(..))).collect()
}

fn prefix_sum(draw: &mut Draw) {
    let len = draw.size(draw.most);
    let case = case(draw, len);
    let row_len = (case.count.is_none() && draw.rng.u8(..4) > 0).then(|| draw.size(len).max(1));
    let values = any(draw, len - len % row_len.unwrap_or(1));
    case.prefix_sum(&values, row_len, draw.rng.bool(), draw.rng.bool());
}

fn compact<T: Element>(draw: &mut Draw) {
    let (len, share, layout) =
        (draw.size(draw.most), draw.pick(&[0, 2, 128, 256]), Layout::of::<T>());
    // One bit, anywhere.
    let flag =
        |_| u64::from(draw.rng.u32(..256) < share) << draw.rng.u32(..layout.all().count_ones());
    let flags = Vec::from_iter((0..len).map(flag).map(from_bits::<T>));
    case(draw, len).compact(&flags);
}

fn gather<T: Element>(draw: &mut Draw) {
    let width = if draw.rng.bool() { 1 } else { draw.size(draw.most / 2).max(1) };
    let [rows, len] = [(); 2].map(|()| draw.size(draw.most / width));
    let bad = draw.pick(&[rows as u32, 1 << 31, u32::MAX]);
    let index =
        |_| Some(draw.rng.u32(..=rows as u32)).filter(|&it| it < rows as u32).unwrap_or(bad);
    let indices = Vec::from_iter((0..len).map(index));
    case(draw, len).gather::<T>(&any(draw, len * width), &any(draw, rows * width), &indices, width);
}

fn offsets<K: UnsignedKey>(draw: &mut Draw) {
    let [len, segments, reach] = [(); 3].map(|()| draw.size(draw.most - 1));
    let all = Layout::of::<K>().all();
    let shift = if draw.rng.bool() { 0 } else { draw.rng.u32(..all.count_ones()) };
    let key = |at| match at {
        0 => all,
        _ => (draw.rng.u64(..=reach as u64) << shift | draw.rng.u64(..1 << shift)) & all,
    };
    let mut keys = Vec::from_iter((0..len).map(key));
    keys.sort_by_key(|key| key >> shift);
    case(draw, len).offsets(&Vec::from_iter(keys.into_iter().map(from_bits::<K>)), shift, segments);
}

fn fill<T: Element>(draw: &mut Draw) {
    let len = draw.size(draw.most);
    case(draw, len).fill::<T>(&any(draw, len), any(draw, 1)[0]);
}
