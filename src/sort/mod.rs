//! Sorting, ranking and top-k.

#[macro_use]
mod options;

mod argsort;
mod host;
mod in_place;
mod key;
mod plan;
mod rank;
mod rank_sort;
mod top_k;
pub mod tuning;

pub use argsort::Argsort;
pub use in_place::{Sort, SortPairs};
pub use key::{Key, Payload, UnsignedKey};
pub use rank::{Rank, Ties};
pub use rank_sort::RankSort;
pub use top_k::TopK;
