//! Failures as RFC 9457 problem details: the one mapping from errors to statuses.

use std::any::Any;

use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind, Fault};

pub const PROBLEM_JSON: &str = "application/problem+json";

/// Why a request failed.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// The HTTP status.
    #[schema(value_type = u16)]
    #[serde(serialize_with = "status_number")]
    status: StatusCode,
    /// The code, in words.
    title: String,
    /// A stable name for the cause.
    pub code: &'static str,
    /// The record, the position, the cause and the remedy.
    detail: String,
    /// The first 100 faulty records, when records are to blame.
    faults: Vec<Fault>,
    /// What the server's log calls this request.
    request_id: String,
}

/// Why a request failed, in the Open Inference Protocol's form.
#[derive(Serialize, ToSchema)]
pub struct InferenceError {
    /// The record, the position, the cause and the remedy.
    error: String,
}

fn status_number<S: serde::Serializer>(status: &StatusCode, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_u16(status.as_u16())
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        let mut title = code.replace('_', " ").replace("json", "JSON").replace("fasta", "FASTA");
        title[..1].make_ascii_uppercase();
        let (faults, request_id) = Default::default();
        Self { status, title, code, detail: detail.into(), faults, request_id }
    }

    /// A refusal for want of room, which is worth trying again.
    pub fn busy(cause: &str) -> Self {
        let detail = format!("{cause}: try again after the seconds in Retry-After");
        Self::new(StatusCode::TOO_MANY_REQUESTS, "busy", detail)
    }

    /// Fills in the body of the response that [`Self::into_response`] began.
    pub fn write(self, response: &mut Response, path: &str, request_id: &str) {
        let (content_type, body) = if path.split('/').nth(1) == Some("v2") {
            ("application/json", serde_json::to_string(&InferenceError { error: self.detail }))
        } else {
            (PROBLEM_JSON, serde_json::to_string(&Self { request_id: request_id.into(), ..self }))
        };
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
        response.headers_mut().remove(header::CONTENT_LENGTH);
        *response.body_mut() = (body.expect("a problem is plain data") + "\n").into();
    }
}

impl From<Error> for Problem {
    fn from(Error { kind, code, detail, faults }: Error) -> Self {
        let status = match kind {
            ErrorKind::Malformed => StatusCode::BAD_REQUEST,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Unavailable => StatusCode::CONFLICT,
            ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::Unusable => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorKind::Cancelled => StatusCode::GATEWAY_TIMEOUT,
        };
        Self { faults, ..Self::new(status, code, detail) }
    }
}

impl IntoResponse for Problem {
    /// The body is left to `observe`, which knows the request's identifier and protocol.
    fn into_response(self) -> Response {
        let mut response = match self.status {
            StatusCode::TOO_MANY_REQUESTS => [(header::RETRY_AFTER, "1")].into_response(),
            StatusCode::UNAUTHORIZED => [(header::WWW_AUTHENTICATE, "Bearer")].into_response(),
            _ => Response::default(),
        };
        *response.status_mut() = self.status;
        response.extensions_mut().insert(self);
        response
    }
}

pub async fn unknown_route() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "unknown_route", "no such route: /docs lists them")
}

pub async fn wrong_method(method: Method) -> Problem {
    let detail = format!("this route does not take {method}: use a method from the Allow header");
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail)
}

/// What a client is told of a panic. The log says where it happened.
pub fn panic_error() -> Error {
    Error::internal("a fault in the server stopped this request: its log says where")
}

pub fn panicked(_: Box<dyn Any + Send>) -> Response {
    Problem::from(panic_error()).into_response()
}
