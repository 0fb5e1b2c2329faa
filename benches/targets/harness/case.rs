//! A piece of work to time, with its peers and its targets.

use super::{Bench, Outcome, Peer};

/// Shrinks the cases' sizes for a slow device.
#[derive(Clone, Copy)]
pub struct Scale(pub u32);

impl Scale {
    pub fn of(self, size: usize) -> usize {
        (size / self.0 as usize).max(1)
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Our speed over the named peer's.
    Ratio(f64, &'static str),
    /// Gigabytes a second.
    Rate(f64),
}

type Body = Box<dyn Fn(&mut Bench) -> Outcome>;

pub struct Case {
    pub(super) name: String,
    pub(super) body: Body,
    pub(super) peers: Vec<Peer>,
    pub(super) targets: Vec<Target>,
    pub(super) bytes: Option<usize>,
    pub(super) default_limits: bool,
}

impl Case {
    /// `body` makes the data and calls one of the timing methods of [`Bench`].
    pub fn new(name: impl Into<String>, body: impl Fn(&mut Bench) -> Outcome + 'static) -> Self {
        Self {
            name: name.into(),
            body: Box::new(body),
            peers: Vec::new(),
            targets: Vec::new(),
            bytes: None,
            default_limits: false,
        }
    }

    pub fn peer(mut self, peer: Peer) -> Self {
        self.peers.push(peer);
        self
    }

    /// We should be `ratio` times as fast as a peer that was added before.
    pub fn target(mut self, ratio: f64, peer: &'static str) -> Self {
        let known = self.peers.iter().any(|known| known.name == peer);
        assert!(known, "{} has no peer named {peer}", self.name);
        self.targets.push(Target::Ratio(ratio, peer));
        self
    }

    /// Reports a rate over this many bytes, input plus output.
    pub fn bytes(mut self, bytes: usize) -> Self {
        self.bytes = Some(bytes);
        self
    }

    /// The rate should reach this many gigabytes a second.
    pub fn target_rate(mut self, rate: f64) -> Self {
        assert!(self.bytes.is_some(), "{} has no byte count", self.name);
        self.targets.push(Target::Rate(rate));
        self
    }

    /// Runs on a device with WebGPU's default limits and no optional shader feature.
    pub fn default_limits(mut self) -> Self {
        self.default_limits = true;
        self
    }
}
