//! Prometheus metrics. Every label comes from a fixed set, or is a loaded model's name.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use crate::service::Answer;
use crate::sparse::Status;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const STATUSES: [Status; 3] = [Status::Optimal, Status::BoundNotMet, Status::NotConverged];

/// What a request was for.
#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
pub struct Target {
    /// The route's pattern, never the path as it was sent.
    pub route: String,
    pub model: String,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Outcome {
    status: String,
    #[prometheus(flatten)]
    target: Target,
}

/// How many of an answer's solves ended in each of [`STATUSES`].
#[derive(Clone, Copy, Default)]
pub struct Solves([u64; STATUSES.len()]);

impl Solves {
    pub fn of(answer: &impl Answer) -> Self {
        let all = answer.solver_statuses();
        Self(STATUSES.map(|status| all.iter().filter(|&&other| other == status).count() as u64))
    }
}

pub struct Metrics {
    requests: Family<Outcome, Counter>,
    durations: Family<Target, Histogram>,
    solves: Family<Outcome, Counter>,
    pub reload_failures: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.000_25, 2.0, 21));
        let (requests, solves, reload_failures) = Default::default();
        Self {
            requests,
            durations: Family::new_with_constructor(histogram),
            solves,
            reload_failures,
        }
    }
}

impl Metrics {
    pub fn record(&self, target: &Target, status: u16, duration: Duration, solves: Solves) {
        // The encoder writes label values as they are, and a file's name may hold anything.
        let model = target.model.replace(['"', '\\', '\n'], "_");
        let target = Target { route: target.route.clone(), model };
        self.durations.get_or_create(&target).observe(duration.as_secs_f64());
        let mut outcome = Outcome { status: status.to_string(), target };
        self.requests.get_or_create(&outcome).inc();
        for (status, count) in STATUSES.iter().zip(solves.0).filter(|(_, count)| *count > 0) {
            status.name().clone_into(&mut outcome.status);
            self.solves.get_or_create(&outcome).inc_by(count);
        }
    }
}

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new().routes(routes!(metrics))
}

/// Prometheus metrics
#[utoipa::path(get, path = "/metrics", tag = "operations", responses(
    (status = OK, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text"),
))]
async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let Metrics { requests, durations, solves, reload_failures } = &app.metrics;
    let queued = Family::<[(&str, &str); 1], Gauge>::default();
    for (lane, count) in app.lanes.occupancy() {
        queued.get_or_create(&[("lane", lane)]).set(count as i64);
    }
    let cache = app.encoders.cache_counts();
    let gauge = |count: usize| ConstGauge::new(count as i64);

    let mut all = Registry::with_prefix("residua");
    all.register("requests", "Requests by HTTP status", requests.clone());
    all.register("request_duration_seconds", "Time from headers to answer", durations.clone());
    all.register("solves", "Sparse solves by how they ended", solves.clone());
    all.register("queue_requests", "Requests waiting or running", queued);
    all.register("held_bytes", "Memory set aside for requests", gauge(app.lanes.held_bytes()));
    all.register("cache_hits", "Descriptors found in the cache", ConstCounter::new(cache.hits));
    all.register("cache_misses", "Descriptors computed", ConstCounter::new(cache.misses));
    all.register("cache_entries", "Descriptors in the cache", gauge(cache.entries));
    all.register("reload_failures", "Model files that failed to reload", reload_failures.clone());
    let mut text = String::new();
    encode(&mut text, &all).expect("a string takes any text");
    ([(header::CONTENT_TYPE, OPEN_METRICS)], text)
}
