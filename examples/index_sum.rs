//! `a[i[k]] += b[k]`, exactly: `cargo run --example index_sum`.

use rankfold::{Context, IndexSumOf};

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;

    // Account 0 sees large transfers in and out around deposits of 1; account 1 only deposits.
    let accounts = [0, 0, 0, 1].repeat(250_000);
    let amounts = [1e8, 1.0, -1e8, 1.0].repeat(250_000);
    let opening = [0.0, 16_777_216.0, 5.0];

    let mut balances = opening;
    IndexSumOf::<f32>::new(&gpu).run(&mut balances, &accounts, &amounts)?;

    let mut one_by_one = opening;
    for (&account, amount) in accounts.iter().zip(&amounts) {
        one_by_one[account as usize] += amount;
    }
    println!("exact, on {}: {balances:?}", gpu.adapter_info().name);
    println!("added one by one in f32: {one_by_one:?}");
    assert_eq!(balances, [250_000.0, 17_027_216.0, 5.0]);
    Ok(())
}
