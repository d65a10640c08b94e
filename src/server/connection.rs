//! One client's connection, which it cannot keep by sending or reading slowly.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::body::{Bytes, HttpBody};
use http_body_util::BodyExt;
use hyper::body::{Frame, Incoming, SizeHint};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::Watcher;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, Sleep};
use tower::ServiceExt;

use super::Settings;

/// The most that a connection buffers, and so the longest that its headers may be.
const BUFFER_BYTES: usize = 64 << 10;

/// Answers requests on `stream` until it closes, times out, or `watcher` says to stop.
pub async fn serve(stream: TcpStream, router: Router, settings: &Settings, watcher: Watcher) {
    let Settings { idle_timeout, deadline, .. } = *settings;
    // If this fails the client has gone, which the first read finds too.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request: hyper::Request<Incoming>| {
        router.clone().oneshot(request.map(|body| Drained { body: Some(body), idle_timeout }))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(idle_timeout)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(
            TokioIo::new(TimedWrites {
                stream,
                idle_timeout,
                deadline,
                give_up: None,
                stall: None,
            }),
            service,
        );
    if let Err(cause) = watcher.watch(connection).await {
        tracing::debug!(%cause, "connection closed");
    }
}

/// A body whose rest is read and thrown away if it is refused part way.
///
/// Closing with bytes unread resets the connection, and a client that is still sending would see
/// a broken pipe in place of its 413 or 429.
struct Drained {
    /// Nothing, once it has ended.
    body: Option<Incoming>,
    idle_timeout: Duration,
}

impl HttpBody for Drained {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Some(body) = &mut self.body else { return Poll::Ready(None) };
        let frame = ready!(Pin::new(body).poll_frame(context));
        if !matches!(frame, Some(Ok(_))) {
            self.body = None;
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.as_ref().is_none_or(Incoming::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.as_ref().map_or(SizeHint::with_exact(0), Incoming::size_hint)
    }
}

impl Drop for Drained {
    fn drop(&mut self) {
        if let Some(mut body) = self.body.take().filter(|body| !body.is_end_stream()) {
            let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(tokio::time::timeout(self.idle_timeout, discard));
        }
    }
}

/// A stream whose writes fail when the client takes nothing for too long, or takes one answer
/// so slowly that it passes the deadline.
struct TimedWrites {
    stream: TcpStream,
    idle_timeout: Duration,
    deadline: Duration,
    /// When the present answer must be written by, once it has had to wait.
    give_up: Option<Instant>,
    stall: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for TimedWrites {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for TimedWrites {
    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, idle_timeout, deadline, give_up, stall } = self.get_mut();
        if let Poll::Ready(written) = Pin::new(stream).poll_write_vectored(context, slices) {
            *stall = None;
            return Poll::Ready(written);
        }
        let stall = stall.get_or_insert_with(|| {
            let now = Instant::now();
            let give_up = *give_up.get_or_insert(now + *deadline);
            Box::pin(tokio::time::sleep_until(give_up.min(now + *idle_timeout)))
        });
        stall.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper flushes once it has written all that it has.
    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.give_up = None;
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
