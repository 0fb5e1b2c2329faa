//! The tiled rank sort: one array that spans several workgroups, then many short rows at once.

use rankfold::{Context, RankSort};

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;

    let mut countdown: Vec<u32> = (1..=5000).rev().collect();
    RankSort::new(&gpu).run(&mut countdown)?;
    println!("one array: {:?} .. {:?}", &countdown[..3], &countdown[4997..]);
    assert!(countdown.into_iter().eq(1..=5000));

    let distances = [0.7, f32::NAN, 0.2, 0.7, /* next row */ 3.0, -0.0, 0.0, -1.0];
    let nearest_first = RankSort::new(&gpu).rows(4).argsort().run(&distances)?;
    for (row, order) in distances.chunks(4).zip(nearest_first.chunks(4)) {
        println!("{row:?} is ordered by {order:?}");
    }
    assert_eq!(nearest_first, [2, 0, 3, 1, 3, 1, 2, 0]);
    Ok(())
}
