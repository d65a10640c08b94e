//! How long work is split up, so that it uses every core, can be stopped, and reports progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};

/// Watches a job from the outside: a progress bar, or a server's scheduler.
pub trait Observer: Send + Sync {
    /// A stage of `total` steps begins.
    fn begin(&self, _stage: &str, _total: u64) {}
    /// The current stage is `steps` further.
    fn advance(&self, _steps: u64) {}
    /// The calling thread is between chunks of work, and may be lent to something more urgent.
    fn pause(&self) {}
}

/// A handle on one piece of work. The default is unobserved, and runs to its end.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<dyn Observer>>,
    is_quiet: bool,
}

impl Job {
    /// A job that reports to `observer`.
    pub fn observed_by(observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), ..Self::default() }
    }

    /// The same job without progress reports, for work nested inside a reported stage.
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { is_quiet: true, ..self.clone() }
    }

    /// Makes the work fail at its next checkpoint.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Call between chunks of work, about once a millisecond, while holding no lock.
    pub fn checkpoint(&self) -> Result<()> {
        if let Some(observer) = &self.observer {
            observer.pause();
        }
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled", "the work was stopped"));
        }
        Ok(())
    }

    /// Announces a stage of `total` steps.
    pub fn begin(&self, stage: &str, total: usize) {
        if let Some(observer) = self.reporter() {
            observer.begin(stage, total as u64);
        }
    }

    /// Reports `steps` of the current stage as done.
    pub fn advance(&self, steps: usize) {
        if let Some(observer) = self.reporter() {
            observer.advance(steps as u64);
        }
    }

    /// Runs `work` on chunks of `items` on every core, and joins its results in order.
    ///
    /// Each worker reuses a workspace from `new_workspace`, which must not affect results.
    pub fn map_chunks<Item: Sync, Workspace, Output: Send>(
        &self,
        stage: &str,
        items: &[Item],
        chunk_len: usize,
        new_workspace: impl Fn() -> Workspace + Send + Sync,
        work: impl Fn(&mut Workspace, &[Item]) -> Result<Vec<Output>> + Send + Sync,
    ) -> Result<Vec<Output>> {
        self.begin(stage, items.len());
        let chunks = items.par_chunks(chunk_len).map_init(new_workspace, |workspace, chunk| {
            self.checkpoint()?;
            let outputs = work(workspace, chunk)?;
            self.advance(chunk.len());
            Ok(outputs)
        });
        Ok(chunks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn reporter(&self) -> Option<&dyn Observer> {
        self.observer.as_deref().filter(|_| !self.is_quiet)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubled(job: &Job) -> Result<Vec<u32>> {
        let numbers: Vec<u32> = (0..100).collect();
        job.map_chunks(
            "doubling",
            &numbers,
            7,
            || (),
            |(), chunk| Ok(chunk.iter().map(|n| 2 * n).collect()),
        )
    }

    #[test]
    fn results_keep_their_order() {
        assert_eq!(doubled(&Job::default()).unwrap(), (0..200).step_by(2).collect::<Vec<_>>());
    }

    #[test]
    fn a_cancelled_job_stops() {
        let job = Job::default();
        job.quiet().cancel();
        assert_eq!(doubled(&job).unwrap_err().kind, ErrorKind::Cancelled);
    }
}
