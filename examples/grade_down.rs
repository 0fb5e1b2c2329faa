//! APL's grade down: the positions, from 1, that list scores from the highest to the lowest.

use rankfold::{Argsort, Context, Rank, Ties};

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;
    let mut rng = fastrand::Rng::with_seed(1);
    let scores: Vec<u32> = (0..500).map(|_| rng.u32(..=100)).collect();

    let grade = Argsort::new(&gpu).descending().from_one().run(&scores)?;
    let places = Rank::new(&gpu).descending().ties(Ties::Min).run(&scores)?;

    println!("place  entry  score");
    for &entry in &grade[..12] {
        let at = entry as usize - 1;
        println!("{:5}  {entry:5}  {:5}", places[at], scores[at]);
    }
    let mut expected: Vec<u32> = (1..=500).collect();
    expected.sort_by_key(|&entry| std::cmp::Reverse(scores[entry as usize - 1]));
    assert_eq!(grade, expected, "equal scores keep the order of their entries");
    Ok(())
}
