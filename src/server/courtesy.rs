//! Long jobs offer their core at each checkpoint, while small requests are about.
//!
//! Linux lets a running thread finish its time slice, several milliseconds, before one that has
//! just woken, and a small request wakes three in turn. Always offering would cost a server with
//! only long jobs its share of a busy machine.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crate::job::Observer;

/// For how long after one small request another is expected.
const EXPECTED_FOR_MILLISECONDS: u64 = 2_000;

pub struct Courtesy {
    started: Instant,
    /// In milliseconds since `started`.
    until: AtomicU64,
}

impl Courtesy {
    pub fn new() -> Self {
        Self { started: Instant::now(), until: AtomicU64::new(0) }
    }

    pub fn note_small_request(&self) {
        self.until.store(self.now() + EXPECTED_FOR_MILLISECONDS, Ordering::Relaxed);
    }

    fn now(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }
}

impl Observer for Courtesy {
    fn pause(&self) {
        if self.now() < self.until.load(Ordering::Relaxed) {
            std::thread::yield_now();
        }
    }
}
