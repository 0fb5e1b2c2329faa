//! A piece of work to time, with its peers.

use super::{Bench, Outcome, Peer};

/// Shrinks the cases' sizes for a slow device.
#[derive(Clone, Copy)]
pub struct Scale(pub u32);

impl Scale {
    pub fn of(self, size: usize) -> usize {
        (size / self.0 as usize).max(1)
    }
}

type Body = Box<dyn Fn(&mut Bench) -> Outcome>;

pub struct Case {
    pub(super) name: String,
    pub(super) body: Body,
    pub(super) peers: Vec<Peer>,
    pub(super) bytes: Option<usize>,
    pub(super) default_limits: bool,
    pub(super) is_brief: bool,
}

impl Case {
    /// `body` makes the data and calls one of the timing methods of [`Bench`]. It should leave
    /// the expected results to the check, which the release skips.
    pub fn new(name: impl Into<String>, body: impl Fn(&mut Bench) -> Outcome + 'static) -> Self {
        Self {
            name: name.into(),
            body: Box::new(body),
            peers: Vec::new(),
            bytes: None,
            default_limits: false,
            is_brief: false,
        }
    }

    pub fn peer(mut self, peer: Peer) -> Self {
        self.peers.push(peer);
        self
    }

    pub fn peers(mut self, peers: impl IntoIterator<Item = Peer>) -> Self {
        self.peers.extend(peers);
        self
    }

    /// Reports a rate over this many bytes, input plus output.
    pub fn bytes(mut self, bytes: usize) -> Self {
        self.bytes = Some(bytes);
        self
    }

    /// Times only one round, and not the release's.
    #[cfg(not(released_library))]
    pub fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    /// Runs on a device with WebGPU's default limits and no optional shader feature.
    pub fn default_limits(mut self) -> Self {
        self.default_limits = true;
        self
    }
}
