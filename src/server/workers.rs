//! Workers that take tasks from one queue, in order, each on a rayon pool of its own.
//!
//! A rayon thread that waits for part of its task steals other work meanwhile. In a shared pool
//! that can be half of someone's 100,000 pairs, and the task is stuck until they are done. Apart,
//! tasks never nest, and the operating system shares the cores between them.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

use super::problem::panic_error;
use crate::error::{Error, Result};
use crate::job::Job;

type Tasks = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

pub struct Workers(Arc<Queue>);

#[derive(Default)]
struct Queue {
    tasks: Mutex<Tasks>,
    arrival: Condvar,
    next_number: AtomicU64,
}

/// Withdraws a task, or stops it, once nobody waits for its result.
struct Ticket<'a> {
    queue: &'a Queue,
    number: u64,
    job: Job,
}

impl Queue {
    fn tasks(&self) -> MutexGuard<'_, Tasks> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        loop {
            let waited = self.arrival.wait_while(self.tasks(), |tasks| tasks.is_empty());
            let first = waited.unwrap_or_else(PoisonError::into_inner).pop_first();
            if let Some((_, task)) = first {
                // The panic drops the task's sender, which tells whoever waits for it.
                drop(catch_unwind(AssertUnwindSafe(task)));
            }
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.job.cancel();
        let unstarted = self.queue.tasks().remove(&self.number);
        drop(unstarted);
    }
}

impl Workers {
    /// Starts `count` workers of `threads` threads each, for the life of the process.
    pub fn start(name: &'static str, count: usize, threads: usize) -> Result<Self> {
        let queue = Arc::<Queue>::default();
        for _ in 0..count {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .thread_name(move |_| format!("{name}-lane"))
                .build()
                .map_err(|cause| Error::internal(format!("cannot start threads: {cause}")))?;
            let queue = Arc::clone(&queue);
            pool.spawn(move || queue.work());
        }
        Ok(Self(queue))
    }

    /// Runs `task` in its turn. Dropping the future cancels it, and a panic is its error alone.
    pub async fn run<T: Send + 'static>(
        &self,
        job: Job,
        task: impl FnOnce(&Job) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (queue, (sender, receiver)) = (&*self.0, oneshot::channel());
        let number = queue.next_number.fetch_add(1, Ordering::Relaxed);
        let _ticket = Ticket { queue, number, job: job.clone() };
        queue.tasks().insert(number, Box::new(move || drop(sender.send(task(&job)))));
        queue.arrival.notify_one();
        receiver.await.unwrap_or_else(|_| Err(panic_error()))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_panic_fails_one_task() {
        let workers = Workers::start("test", 1, 2).unwrap();
        let panicking = |_: &Job| Ok(rayon::join(|| (), || panic!("on purpose")));
        assert_eq!(workers.run(Job::default(), panicking).await.unwrap_err().code, "internal");
        assert_eq!(workers.run(Job::default(), |_| Ok(rayon::current_num_threads())).await, Ok(2));
    }

    #[tokio::test]
    async fn abandoned_tasks_stop_or_never_start() {
        let workers = Workers::start("test", 1, 1).unwrap();
        let (started, has_started) = oneshot::channel();
        let mut endless = Box::pin(workers.run::<()>(Job::default(), |job| {
            started.send(()).unwrap();
            loop {
                job.checkpoint()?;
            }
        }));
        assert!(endless.as_mut().now_or_never().is_none());
        has_started.await.unwrap();

        let body = Arc::new(());
        let held = Arc::clone(&body);
        assert!(workers.run(Job::default(), move |_| Ok(held)).now_or_never().is_none());
        assert_eq!(Arc::strong_count(&body), 1);

        drop(endless);
        assert_eq!(workers.run(Job::default(), |_| Ok(7)).await, Ok(7));
    }
}
