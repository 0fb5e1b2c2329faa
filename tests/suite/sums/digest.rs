//! One digest for every device, method and order of the updates.

use fastrand::Rng;
use rankfold::sum::{Mean, Sum};

use super::drive::{self, Updates};
use super::oracle;
use crate::support::{Route, digest, native};

const TARGETS: usize = 3000;
const DIGEST: u64 = 1_219_482_783_363_925_211;

/// From arithmetic alone, so that no generator's version can change the digest.
fn update(position: u64) -> (u32, f32) {
    let mixed = (position ^ position << 17).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32;
    let target = ((mixed >> 40) as u32 % TARGETS as u32) >> (position % 12);
    let exponent = (target * 7 + (bits >> 23 & 255) % 40) % 250;
    (target, f32::from_bits(bits & 0x807f_ffff | exponent << 23))
}

#[test]
fn sums_and_means_have_one_digest_everywhere() {
    let mut updates: Vec<_> = (0..100_000).map(update).collect();
    let old = [0.0; TARGETS];
    let (indices, values): (Vec<_>, Vec<_>) = updates.iter().copied().unzip();
    let exact = [oracle::by_index::<f32, Sum>, oracle::by_index::<f32, Mean>]
        .map(|reduce| reduce(&old, &indices, &values, 1));
    assert_eq!(digest(&exact.concat()), DIGEST);

    for _ in ["in order", "shuffled"] {
        let (indices, values): (Vec<_>, Vec<_>) = updates.iter().copied().unzip();
        for method in drive::methods(indices.len()) {
            let results =
                [drive::by_index::<f32, Sum>, drive::by_index::<f32, Mean>].map(|reduce| {
                    reduce(
                        native(),
                        method,
                        Route::Blocking,
                        &old,
                        Updates::single(&indices, &values),
                    )
                });
            assert_eq!(digest(&results.concat()), DIGEST, "{method:?}");
        }
        Rng::with_seed(1).shuffle(&mut updates);
    }
}
