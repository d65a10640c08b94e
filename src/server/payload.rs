//! A request's body: received within the limits, and inflated only once a worker has it.

use std::io::Read;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use flate2::read::MultiGzDecoder;
use http_body_util::BodyExt;

use super::App;
use super::budget::Lease;
use super::problem::Problem;
use crate::error::{Error, Result, quoted};
use crate::limits::Limits;

/// A client that has sent this much is believed about how much is to come.
const EARNEST_BYTES: usize = 64 << 10;

/// A whole request, as it was sent.
#[derive(Clone)]
pub struct Payload {
    pub head: Arc<Parts>,
    body: Bytes,
    _room: Option<Arc<Lease>>,
    /// The most bytes that the lane which has it can hold of an answer.
    pub longest_answer: usize,
}

impl Payload {
    pub async fn receive(app: &App, head: Parts, mut body: Body) -> Result<Self, Problem> {
        let limits = &app.settings.limits;
        let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
        limits.check_body_bytes(declared)?;
        let (mut bytes, mut room) = (Vec::new(), None::<Lease>);
        while let Some(chunk) = next_chunk(app, &mut body).await? {
            let received = bytes.len() + chunk.len();
            limits.check_body_bytes(received)?;
            let held = room.as_ref().map_or(0, Lease::bytes);
            if received > held {
                // Taking all at once keeps large uploads from each getting part of the way.
                let total =
                    if received > EARNEST_BYTES { received.max(declared) } else { received };
                let more = (app.lanes.hold(total - held, total))
                    .ok_or_else(|| Problem::busy("the server holds all the bytes that it may"))?;
                match &mut room {
                    Some(room) => room.merge(more),
                    None => room = Some(more),
                }
                bytes.reserve(total - bytes.len());
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(Self {
            head: head.into(),
            body: bytes.into(),
            _room: room.map(Arc::new),
            longest_answer: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.body.len()
    }

    /// A header's value, or nothing if it is absent or is not text.
    pub fn header(&self, name: HeaderName) -> &str {
        self.head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The most bytes that the body can come to, once it and any files in it are inflated.
    pub fn most_text(&self, limits: &Limits) -> usize {
        if self.body.is_empty() || is_json(&self.body) { self.len() } else { limits.body_bytes }
    }

    /// The body, inflated if it is gzip, whether or not a header says so.
    pub fn content(&self, limits: &Limits) -> Result<Bytes> {
        if !self.body.starts_with(b"\x1f\x8b") {
            return match self.header(header::CONTENT_ENCODING) {
                "" | "identity" => Ok(self.body.clone()),
                other => Err(Error::malformed(
                    "malformed_encoding",
                    format!(
                        "the body is marked {} and is not gzip: send it plain, or as gzip",
                        quoted(other)
                    ),
                )),
            };
        }
        let mut content = Vec::new();
        let one_too_many = (limits.body_bytes as u64).saturating_add(1);
        MultiGzDecoder::new(&self.body[..]).take(one_too_many).read_to_end(&mut content).map_err(
            |cause| Error::malformed("malformed_encoding", format!("the body's gzip: {cause}")),
        )?;
        limits.check_body_bytes(content.len())?;
        Ok(content.into())
    }
}

/// Whether these bytes begin as a JSON object does. `curl -d` calls JSON a form, so no header tells.
pub fn is_json(body: &[u8]) -> bool {
    let start = &body[..body.len().min(256)];
    start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start().starts_with(b"{")
}

async fn next_chunk(app: &App, body: &mut Body) -> Result<Option<Bytes>, Problem> {
    if body.is_end_stream() {
        return Ok(None);
    }
    let frame =
        tokio::time::timeout(app.settings.idle_timeout, body.frame()).await.map_err(|_| {
            let detail = "the body stopped arriving before its end: send the request again";
            Problem::new(StatusCode::REQUEST_TIMEOUT, "request_timeout", detail)
        })?;
    let frame = frame.transpose().map_err(|cause| {
        Error::malformed("malformed_body", format!("the body cannot be read: {cause}"))
    })?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
