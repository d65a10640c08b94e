//! Health probes, which need no key and never wait for a worker.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use crate::error::{Error, Result};

/// The state of the server.
#[derive(Serialize, ToSchema)]
struct Health {
    /// Whether it is running.
    live: bool,
    /// Whether it wants more requests.
    ready: bool,
}

fn health(app: &App) -> Json<Health> {
    Json(Health { live: true, ready: !app.is_draining.load(Ordering::Relaxed) })
}

pub(super) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(live))
        .routes(routes!(ready))
        .routes(routes!(server_live))
        .routes(routes!(server_ready))
}

/// Whether the server is running
#[utoipa::path(get, path = "/health/live", tag = "operations", responses(
    (status = OK, description = "It is", body = Health),
))]
async fn live(State(app): State<Arc<App>>) -> Json<Health> {
    health(&app)
}

/// Whether the server wants more requests
#[utoipa::path(get, path = "/health/ready", tag = "operations", responses(
    (status = OK, description = "It does", body = Health),
    (status = SERVICE_UNAVAILABLE, description = "It is stopping", body = Health),
))]
async fn ready(State(app): State<Arc<App>>) -> (StatusCode, Json<Health>) {
    let health = health(&app);
    (if health.ready { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, health)
}

/// Whether the server is running
#[utoipa::path(get, path = "/v2/health/live", tag = "inference", responses(
    (status = OK, description = "It is", body = Health),
))]
async fn server_live(app: State<Arc<App>>) -> Json<Health> {
    live(app).await
}

/// Whether the server wants more requests
#[utoipa::path(get, path = "/v2/health/ready", tag = "inference", responses(
    (status = OK, description = "It does", body = Health),
    (status = SERVICE_UNAVAILABLE, description = "It is stopping", body = Health),
))]
async fn server_ready(app: State<Arc<App>>) -> (StatusCode, Json<Health>) {
    ready(app).await
}

/// Asks the server on this machine that listens at `address` whether it is ready.
pub fn check_health(mut address: SocketAddr) -> Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let request = ureq::get(&format!("http://{address}/health/ready"));
    let response = request.timeout(Duration::from_secs(3)).call();
    response.map(drop).map_err(|cause| Error::internal(format!("the server is not ready: {cause}")))
}
