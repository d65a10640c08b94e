//! Answers as responses: in the format that the client prefers, and compressed if it likes.

use std::io::{self, Write};

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::response::Response;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::budget::Lease;
use super::metrics::Solves;
use super::payload::Payload;
use crate::error::{Error, Result};
use crate::service::{Answer, Format};

pub const JSON: &str = "application/json";
pub const TSV: &str = "text/tab-separated-values";
pub const WARNINGS: HeaderName = HeaderName::from_static("residua-warnings");
pub const SKIPPED: HeaderName = HeaderName::from_static("residua-skipped");

/// Below this, compressing saves less time than it takes.
const SHORTEST_COMPRESSED: usize = 4096;
/// nginx refuses a response whose headers pass 4 KiB.
const LONGEST_WARNINGS: usize = 3000;

/// A successful response that is ready to send.
pub struct Reply {
    pub headers: HeaderMap,
    body: Vec<u8>,
    /// How each solve behind it ended.
    pub solves: Solves,
}

/// A body that gives its room back once it has been sent.
struct Held {
    body: Vec<u8>,
    _room: Lease,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}

/// An answer as it is written. Long identifiers can make it many times its request's size.
struct Bounded {
    body: Vec<u8>,
    longest: usize,
}

impl Write for Bounded {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.body.len() + bytes.len() > self.longest {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.body.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unwritable(cause: impl Into<io::Error>) -> Error {
    match cause.into() {
        cause if cause.kind() == io::ErrorKind::FileTooLarge => Error::too_large(
            "the answer is too long to hold: send less at a time or shorter identifiers, use the \
             command line, or start the server with a larger --max-held-bytes",
        ),
        cause => Error::internal(format!("cannot write the answer: {cause}")),
    }
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(unwritable)
}

impl Reply {
    pub fn new(payload: &Payload, content_type: &'static str, mut body: Vec<u8>) -> Result<Self> {
        let mut headers = HeaderMap::new();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
        headers.insert(header::VARY, HeaderValue::from_static("accept, accept-encoding"));
        if body.len() >= SHORTEST_COMPRESSED {
            if quality(payload.header(header::ACCEPT_ENCODING), "gzip") > 0.0 {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
                body =
                    encoder.write_all(&body).and_then(|()| encoder.finish()).map_err(unwritable)?;
                headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            }
            body.shrink_to_fit();
        }
        Ok(Self { headers, body, solves: Solves::default() })
    }

    pub fn json(payload: &Payload, value: &impl Serialize) -> Result<Self> {
        Self::new(payload, JSON, to_json(value)?)
    }

    /// An answer as JSON or as a table. A table has no place for warnings, so headers carry them.
    pub fn of(payload: &Payload, answer: impl Answer) -> Result<Self> {
        let accept = payload.header(header::ACCEPT);
        let (format, content_type) = if quality(accept, TSV) > quality(accept, JSON) {
            (Format::Tsv, "text/tab-separated-values; charset=utf-8")
        } else {
            (Format::Json, JSON)
        };
        let mut output =
            Bounded { body: Vec::with_capacity(2048), longest: payload.longest_answer };
        answer.write(format, &mut output).map_err(unwritable)?;
        let mut reply = Self::new(payload, content_type, output.body)?;
        reply.solves = Solves::of(&answer);
        if format == Format::Tsv {
            let skipped = answer.skipped().iter().map(|fault| format!("skipped {fault}"));
            reply
                .headers
                .insert(WARNINGS, listed(answer.warnings().iter().cloned().chain(skipped)));
            reply.headers.insert(SKIPPED, answer.skipped().len().into());
        }
        Ok(reply)
    }

    pub fn len(&self) -> usize {
        self.body.len()
    }

    pub fn into_response(self, room: Lease) -> Response {
        let body = Bytes::from_owner(Held { body: self.body, _room: room });
        let mut response = Response::new(body.into());
        *response.headers_mut() = self.headers;
        response
    }
}

/// The weight that an `Accept` or `Accept-Encoding` header gives to `name` itself.
fn quality(header: &str, name: &str) -> f32 {
    let weight = header.split(',').find_map(|choice| {
        let mut parts = choice.split(';').map(str::trim);
        parts.next().filter(|other| other.eq_ignore_ascii_case(name))?;
        Some(parts.find_map(|part| part.strip_prefix("q=")?.parse().ok()).unwrap_or(1.0))
    });
    weight.unwrap_or(0.0)
}

/// As many messages as fit in a header, as a JSON array in printable ASCII.
fn listed(mut messages: impl Iterator<Item = String>) -> HeaderValue {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let (mut items, mut length) = (Vec::new(), 0);
    while let Some(message) = messages.next() {
        let item: String =
            serde_json::Value::from(message).to_string().encode_utf16().map(escaped).collect();
        length += item.len() + 1;
        if length > LONGEST_WARNINGS {
            items.push(format!("\"and {} more: ask for JSON to see them\"", 1 + messages.count()));
            break;
        }
        items.push(item);
    }
    format!("[{}]", items.join(",")).try_into().expect("the text is printable ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_read() {
        assert_eq!(quality("br, GZIP", "gzip"), 1.0);
        assert_eq!(quality("gzip; q=0, br", "gzip"), 0.0);
        assert_eq!(quality("text/tab-separated-values;charset=utf-8;q=0.5, */*", TSV), 0.5);
    }

    #[test]
    fn warnings_stay_text_in_a_header_of_bounded_length() {
        let message = "é🧬\r\nSet-Cookie: \"x\"\u{7f}";
        let header = listed(std::iter::repeat_n(message.to_owned(), 500));
        let items: Vec<String> = serde_json::from_str(header.to_str().unwrap()).unwrap();
        assert_eq!(items[0], message);
        assert!(items.last().unwrap().starts_with(&format!("and {} more", 501 - items.len())));
        assert!(header.len() < 3100);
    }
}
