//! Once a device is lost, any submission or poll unmaps every buffer. wgpu panics or hangs if that
//! happens while it is mapping one, so those two kinds of call take turns.

use std::cell::Cell;
use std::sync::RwLock;

thread_local!(static HAS_TURN: Cell<bool> = const { Cell::new(false) });

#[derive(Default)]
pub(super) struct Turns(RwLock<()>);

impl Turns {
    /// Makes a call that submits or polls, beside any others.
    pub(super) fn shared<T>(&self, call: impl FnOnce() -> T) -> T {
        take(|| self.0.read(), call)
    }

    /// Makes a call that maps a buffer or views it.
    pub(super) fn alone<T>(&self, call: impl FnOnce() -> T) -> T {
        take(|| self.0.write(), call)
    }
}

/// wgpu runs the application's callbacks during a turn. One that calls this crate goes on in that turn.
fn take<T, Turn>(wait: impl FnOnce() -> Turn, call: impl FnOnce() -> T) -> T {
    let had_turn = scopeguard::guard(HAS_TURN.replace(true), |had| HAS_TURN.set(had));
    let _turn = (!*had_turn).then(wait);
    call()
}
