//! The HTTP service: requests into service calls, and answers into responses.
//!
//! Tokio's threads only move bytes. A request passes `observe` and `access`, and its handler
//! gives a closure to `call`, which reads the body and has `lanes` run the closure on rayon.
//! `docs/deployment.md` describes what an operator sees.

mod access;
mod budget;
mod call;
mod connection;
mod cost;
mod courtesy;
mod form;
mod lanes;
mod lifecycle;
mod logging;
mod metrics;
mod observe;
mod page;
mod payload;
mod probes;
mod problem;
mod reply;
mod specification;
mod v1;
mod v2;
mod workers;

use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use utoipa_axum::router::OpenApiRouter;

pub use access::Access;
pub use lanes::Capacity;
pub use logging::LogFormat;
pub use probes::check_health;

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::Registry;
use crate::service::Encoders;
use lanes::Lanes;
use metrics::Metrics;

/// How a server behaves.
pub struct Settings {
    /// Where it listens.
    pub listen: SocketAddr,
    /// Who may call it.
    pub access: Access,
    /// What each request is held to.
    pub limits: Limits,
    /// What all requests together are held to.
    pub capacity: Capacity,
    /// The most connections open at once.
    pub connections: usize,
    /// The longest that a request may take, from its headers to its answer.
    pub deadline: Duration,
    /// The longest that a client may send or take nothing.
    pub idle_timeout: Duration,
    /// How long to go on accepting after a signal to stop, while a balancer notices.
    pub drain_delay: Duration,
    /// How log lines are written.
    pub log_format: LogFormat,
    /// The least severe events to log.
    pub log_level: tracing::Level,
}

/// What all requests share.
struct App {
    settings: Settings,
    registry: RwLock<Registry>,
    encoders: Arc<Encoders>,
    lanes: Lanes,
    metrics: Metrics,
    is_draining: AtomicBool,
}

impl App {
    fn registry(&self) -> std::sync::RwLockReadGuard<'_, Registry> {
        self.registry.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves until a signal to stop, and then until the requests under way are answered.
pub fn run(settings: Settings, registry: Registry, encoders: Encoders) -> Result<()> {
    let _log = logging::start(settings.log_format, settings.log_level)?;
    let threads = rayon::current_num_threads();
    let encoders = Arc::new(encoders);
    let app = App {
        lanes: Lanes::start(&encoders, settings.limits, settings.capacity, threads)?,
        settings,
        registry: RwLock::new(registry),
        encoders,
        metrics: Metrics::default(),
        is_draining: AtomicBool::new(false),
    };
    // Moving a request's bytes costs a small part of computing its answer.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads.div_ceil(4))
        .enable_all()
        .build()
        .map_err(|cause| Error::internal(format!("cannot start threads: {cause}")))?;
    let outcome = runtime.block_on(lifecycle::serve(Arc::new(app)));
    runtime.shutdown_background();
    outcome
}

/// The routes that need the key, if there is one.
fn keyed_routes() -> OpenApiRouter<Arc<App>> {
    v1::routes().merge(v2::routes()).merge(metrics::routes()).merge(page::plot::routes())
}

fn router(app: &Arc<App>) -> Router {
    let files = page::routes()
        .merge(specification::routes())
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest));
    let mut guarded = Router::from(keyed_routes())
        .method_not_allowed_fallback(problem::wrong_method)
        .route_layer(from_fn_with_state(Arc::clone(app), access::require_key))
        .with_state(Arc::clone(app))
        .merge(files)
        .fallback(problem::unknown_route);
    if let Some(cors) = app.settings.access.cors() {
        guarded = guarded.layer(cors);
    }
    Router::from(probes::routes())
        .method_not_allowed_fallback(problem::wrong_method)
        .with_state(Arc::clone(app))
        .merge(guarded.layer(from_fn_with_state(Arc::clone(app), access::refuse_other_sites)))
        .layer(CatchPanicLayer::custom(problem::panicked))
        .layer(from_fn_with_state(Arc::clone(app), observe::observe))
}
