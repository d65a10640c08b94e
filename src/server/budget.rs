//! A share of memory, lent to requests and given back when they drop it.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A semaphore lends at most `u32::MAX` permits at once, so a permit is more than a byte.
const UNIT_BYTES: usize = 1 << 10;

pub struct Budget {
    free: Arc<Semaphore>,
    units: usize,
}

/// Bytes of a [`Budget`].
pub struct Lease(OwnedSemaphorePermit);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let units = (bytes / UNIT_BYTES).min(u32::MAX as usize);
        Self { free: Arc::new(Semaphore::new(units)), units }
    }

    /// Lends `bytes` now, if that leaves `spare` for others.
    pub fn try_lend(&self, bytes: usize, spare: usize) -> Option<Lease> {
        let units = bytes.div_ceil(UNIT_BYTES);
        if self.free.available_permits() < units + spare / UNIT_BYTES {
            return None;
        }
        Arc::clone(&self.free).try_acquire_many_owned(units.try_into().ok()?).ok().map(Lease)
    }

    /// Waits its turn for `bytes`, or for the whole budget if that is less.
    pub async fn lend(&self, bytes: usize) -> Lease {
        let units = bytes.div_ceil(UNIT_BYTES).min(self.units) as u32;
        let permit = Arc::clone(&self.free).acquire_many_owned(units).await;
        Lease(permit.expect("the semaphore is never closed"))
    }

    pub fn bytes(&self) -> usize {
        self.units * UNIT_BYTES
    }

    pub fn lent_bytes(&self) -> usize {
        (self.units - self.free.available_permits()) * UNIT_BYTES
    }
}

impl Lease {
    pub fn bytes(&self) -> usize {
        self.0.num_permits() * UNIT_BYTES
    }

    /// Adds another lease of the same budget.
    pub fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    /// Gives back all but `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        drop(self.0.split(self.0.num_permits().saturating_sub(bytes.div_ceil(UNIT_BYTES))));
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn a_loan_leaves_the_spare_and_comes_back() {
        let budget = Budget::new(10 * MIB);
        let mut lease = budget.try_lend(8 * MIB, MIB).unwrap();
        assert!(budget.try_lend(2 * MIB, MIB).is_none());
        assert!(budget.try_lend(2 * MIB, 0).is_some());
        lease.shrink_to(MIB);
        assert_eq!(budget.lent_bytes(), MIB);
    }

    #[test]
    fn more_than_the_budget_waits_to_have_it_all() {
        let budget = Budget::new(MIB);
        let lease = budget.try_lend(1, 0);
        assert!(budget.lend(5 * MIB).now_or_never().is_none());
        drop(lease);
        assert_eq!(budget.lend(5 * MIB).now_or_never().unwrap().bytes(), MIB);
    }
}
