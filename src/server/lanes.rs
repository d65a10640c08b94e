//! Admission and fairness: a lane each for small, medium and large requests.
//!
//! A lane has its own limits, queue, memory and workers, so no request waits behind a much larger
//! one. A body's size says little about its work, so a request is tried in the first lane that
//! its body fits, and moves on if it passes that lane's limits. Readers check limits before they
//! spend, so a failed try costs a little parsing. The last lane's limits are the server's.

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::budget::{Budget, Lease};
use super::cost::Cost;
use super::courtesy::Courtesy;
use super::payload::Payload;
use super::problem::Problem;
use super::reply::Reply;
use super::workers::Workers;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::limits::Limits;
use crate::service::{Encoders, Service};

/// A few milliseconds on one thread.
const SMALL: Limits = Limits {
    body_bytes: 1 << 20,
    sequence_residues: 10_000,
    proteins: 16,
    pairs: 8,
    samples: 4,
    encoded_residues: 0,
};

/// About a second.
const MEDIUM: Limits = Limits {
    body_bytes: 12 << 20,
    sequence_residues: usize::MAX,
    proteins: 5_000,
    pairs: 5_000,
    samples: 250,
    encoded_residues: 10_000,
};

/// Memory is shared out in this many parts. What the lanes leave is for bodies and answers.
const MEMORY_PARTS: usize = 32;
const TRANSIT_PARTS: usize = 9;

/// What all requests together are held to.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Small requests waiting or running. Larger ones get fewer places.
    pub queue: usize,
    /// Bytes of bodies, work and answers.
    pub held_bytes: usize,
}

impl Capacity {
    /// The bytes to hold when the operator does not say: room for two of the largest bodies.
    pub fn default_held_bytes(limits: &Limits) -> usize {
        limits.body_bytes.max(Limits::SERVER.body_bytes).saturating_mul(8)
    }
}

/// What a handler wants done. It may be tried in several lanes.
pub trait Work: Fn(&Service, &Payload, &Job) -> Result<Reply> + Send + Sync + 'static {}
impl<F: Fn(&Service, &Payload, &Job) -> Result<Reply> + Send + Sync + 'static> Work for F {}

pub struct Lanes {
    lanes: [Lane; 3],
    /// Bodies that wait for their work, and answers that wait for their client.
    transit: Budget,
    /// The part of that which the longest must leave.
    spare_bytes: usize,
    courtesy: Arc<Courtesy>,
}

struct Lane {
    name: &'static str,
    service: Arc<Service>,
    places: Semaphore,
    place_count: usize,
    /// How many tasks the workers may have in hand. The rest wait here, and hold no memory for work.
    turns: Arc<Semaphore>,
    memory: Budget,
    workers: Workers,
}

fn tighter(a: Limits, b: Limits) -> Limits {
    Limits {
        body_bytes: a.body_bytes.min(b.body_bytes),
        sequence_residues: a.sequence_residues.min(b.sequence_residues),
        proteins: a.proteins.min(b.proteins),
        pairs: a.pairs.min(b.pairs),
        samples: a.samples.min(b.samples),
        encoded_residues: a.encoded_residues.min(b.encoded_residues),
    }
}

impl Lanes {
    pub fn start(
        encoders: &Arc<Encoders>,
        limits: Limits,
        Capacity { queue, held_bytes }: Capacity,
        threads: usize,
    ) -> Result<Self> {
        if held_bytes / 4 < limits.body_bytes {
            let detail = "--max-held-bytes must be at least four times --max-body-bytes";
            return Err(Error::unusable("invalid_option", detail));
        }
        let part = held_bytes / MEMORY_PARTS;
        let lane =
            |name, bounds, place_count, parts: usize, [count, threads, turns]: [usize; 3]| {
                let limits = tighter(bounds, limits);
                Ok::<_, Error>(Lane {
                    name,
                    service: Arc::new(Service { encoders: Arc::clone(encoders), limits }),
                    places: Semaphore::new(place_count),
                    place_count,
                    turns: Arc::new(Semaphore::new(turns)),
                    memory: Budget::new(parts * part),
                    workers: Workers::start(name, count, threads)?,
                })
            };
        Ok(Self {
            lanes: [
                // These workers go from task to task without waiting to be woken.
                lane("small", SMALL, queue, 1, [threads, 1, queue])?,
                lane("medium", MEDIUM, queue.div_ceil(2), 5, [2, threads, 2])?,
                lane("large", limits, queue.div_ceil(16), 17, [2, threads, 2])?,
            ],
            transit: Budget::new(TRANSIT_PARTS * part),
            spare_bytes: part / 2,
            courtesy: Arc::new(Courtesy::new()),
        })
    }

    /// Room for `bytes` more of a body or an answer that will then be `total` long.
    ///
    /// The longer it is the more it must leave, so that there is always room for a shorter one.
    pub fn hold(&self, bytes: usize, total: usize) -> Option<Lease> {
        self.transit.try_lend(bytes, total.saturating_mul(16).min(self.spare_bytes))
    }

    /// Runs `work` in the first lane that it fits, and gives its reply with the room for it.
    ///
    /// Work that is still waiting at `start_by` is refused.
    pub async fn run(
        &self,
        cost: Cost,
        payload: Payload,
        work: impl Work,
        start_by: Instant,
    ) -> Result<(Reply, Lease), Problem> {
        let work = Arc::new(work);
        let mut refusal = None;
        for (rank, lane) in self.lanes.iter().enumerate().skip(cost.is_screen.into()) {
            let limits = &lane.service.limits;
            if payload.len() > limits.body_bytes {
                continue;
            }
            let busy = || Problem::busy(&format!("the queue of {} requests is full", lane.name));
            let _place = lane.places.try_acquire().map_err(|_| busy())?;
            let admission = async {
                let turn = Arc::clone(&lane.turns).acquire_owned().await;
                (turn, lane.memory.lend(cost.bytes(payload.most_text(limits), limits)).await)
            };
            let (turn, memory) = timeout_at(start_by, admission).await.map_err(|_| busy())?;
            let (service, work, mut payload) =
                (Arc::clone(&lane.service), Arc::clone(&work), payload.clone());
            payload.longest_answer = lane.memory.bytes() / 2;
            // The task owns its turn and its memory, since cancelled work has them until it stops.
            let task = move |job: &Job| {
                let _turn = turn;
                Ok((work(&service, &payload, job)?, memory))
            };
            let job =
                if rank == 0 { Job::default() } else { Job::observed_by(self.courtesy.clone()) };
            match lane.workers.run(job, task).await {
                Ok((reply, mut memory)) => {
                    if rank == 0 {
                        self.courtesy.note_small_request();
                    }
                    // A slow reader then holds up no work, unless there is no other room.
                    memory.shrink_to(reply.len());
                    let room = self.hold(reply.len(), reply.len()).unwrap_or(memory);
                    return Ok((reply, room));
                }
                Err(error) if error.kind == ErrorKind::TooLarge => refusal = Some(error),
                Err(error) => return Err(error.into()),
            }
        }
        Err(refusal.expect("the last lane takes any body that was read").into())
    }

    /// Each lane's name, and the requests that wait or run in it.
    pub fn occupancy(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.lanes
            .iter()
            .map(|lane| (lane.name, lane.place_count - lane.places.available_permits()))
    }

    pub fn held_bytes(&self) -> usize {
        let work: usize = self.lanes.iter().map(|lane| lane.memory.lent_bytes()).sum();
        work + self.transit.lent_bytes()
    }
}
