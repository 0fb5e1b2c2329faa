//! What an operation's caller wants to hear, and to say, while a call on slices goes on.

use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Watchers {
    pub progress: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
    pub cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}
