//! Gives each request an identifier, one log line and its metrics.
//!
//! Nothing that a client sent is recorded but its request identifier: not the path, the query or
//! an error's detail, any of which may hold a sequence or a sample's name.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::App;
use super::call::Named;
use super::metrics::{Solves, Target};
use super::problem::Problem;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// nginx's status for a client that left before its answer.
const CLIENT_CLOSED: u16 = 499;

/// A request under way. It is recorded when dropped, so that abandoned ones are too.
struct Record<'a> {
    app: &'a App,
    id: String,
    target: Target,
    started: Instant,
    status: u16,
    code: Option<&'static str>,
    solves: Solves,
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let Self { app, id, target, status, code, .. } = &*self;
        let (Target { route, model }, duration) = (target, self.started.elapsed());
        app.metrics.record(target, *status, duration, self.solves);
        let milliseconds = duration.as_micros() as f64 / 1e3;
        if *status >= 500 {
            tracing::warn!(request_id = id, route, model, status, code, milliseconds, "request");
        } else if *status >= 400 || !(route.contains("/health/") || route == "/metrics") {
            tracing::info!(request_id = id, route, model, status, code, milliseconds, "request");
        }
    }
}

/// The client's own identifier if it is a plain one, or else a new one.
fn request_id(headers: &HeaderMap) -> String {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(()).into());
    let is_plain = |id: &&str| {
        (1..=128).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
    };
    let given = headers.get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    given.map_or_else(|| format!("{:016x}", NEXT.fetch_add(1, Ordering::Relaxed)), str::to_owned)
}

pub async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (started, (mut head, body)) = (Instant::now(), request.into_parts());
    let route = head.extensions.get().map_or("unknown", MatchedPath::as_str).to_owned();
    let model = Named::find(&mut head, &app).await.map(|model| model.name.clone());
    let mut record = Record {
        app: &app,
        id: request_id(&head.headers),
        target: Target { route, model: model.unwrap_or_default() },
        started,
        status: CLIENT_CLOSED,
        code: None,
        solves: Solves::default(),
    };
    let uri = head.uri.clone();
    let mut response = next.run(Request::from_parts(head, body)).await;

    record.status = response.status().as_u16();
    record.solves = response.extensions_mut().remove().unwrap_or_default();
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        record.code = Some(problem.code);
        problem.write(&mut response, uri.path(), &record.id);
    }
    let headers = response.headers_mut();
    headers.extend(HeaderValue::from_str(&record.id).map(|id| (REQUEST_ID, id)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if app.is_draining.load(Ordering::Relaxed) {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
