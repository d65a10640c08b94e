//! From listening to exit: accepting connections, reloading models, and draining.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use axum::Router;
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::{App, connection};
use crate::error::{Error, Result};

const BACKLOG: u32 = 4096;
/// How long an open connection has to send one last request when the server stops.
const LAST_CALL: Duration = Duration::from_millis(500);

/// The connections being served.
struct Connections {
    app: Arc<App>,
    router: Router,
    places: Arc<Semaphore>,
    shutdown: GracefulShutdown,
}

/// The signals that ask for a stop.
struct Stop([Signal; 2]);

impl Stop {
    async fn asked(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! { _ = terminate.recv() => (), _ = interrupt.recv() => () }
    }
}

pub async fn serve(app: Arc<App>) -> Result<()> {
    let watch = |kind| {
        signal(kind).map_err(|cause| Error::internal(format!("cannot watch for signals: {cause}")))
    };
    let mut stop = Stop([watch(SignalKind::terminate())?, watch(SignalKind::interrupt())?]);
    tokio::spawn(reload_on(watch(SignalKind::hangup())?, Arc::clone(&app)));
    let connections = Connections {
        router: super::router(&app),
        places: Arc::new(Semaphore::new(app.settings.connections)),
        shutdown: GracefulShutdown::new(),
        app: Arc::clone(&app),
    };
    let (listener, address) = listen(app.settings.listen).map_err(|cause| {
        let address = app.settings.listen;
        Error::internal(format!(
            "cannot listen on {address}: {cause}; give --listen another address"
        ))
    })?;
    app.registry().warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!(models = app.registry().models().count(), "listening on http://{address}");

    tokio::select! { () = connections.accept(&listener) => (), () = stop.asked() => () }
    tracing::info!("draining; a second signal stops at once");
    app.is_draining.store(true, Ordering::Relaxed);
    tokio::select! {
        () = connections.drain(listener) => Ok(()),
        () = stop.asked() => Err(Error::internal("stopped before every request was answered")),
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, bound))
}

impl Connections {
    async fn accept(&self, listener: &TcpListener) {
        while let Ok(place) = Arc::clone(&self.places).acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => self.open(stream, Some(place)),
                Err(cause) => {
                    // Such as no file descriptors left, which a closing connection mends.
                    tracing::warn!(%cause, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    fn open(&self, stream: TcpStream, place: Option<OwnedSemaphorePermit>) {
        let (app, router) = (Arc::clone(&self.app), self.router.clone());
        let watcher = self.shutdown.watcher();
        tokio::spawn(async move {
            connection::serve(stream, router, &app.settings, watcher).await;
            drop(place);
        });
    }

    /// Answers every client that has connected. Each answer now asks its client to close.
    async fn drain(self, listener: TcpListener) {
        let _ = timeout(self.app.settings.drain_delay, self.accept(&listener)).await;
        // Closing would reset the connections that the kernel has accepted for us.
        if let Ok(listener) = listener.into_std() {
            for stream in listener.incoming().take(BACKLOG as usize).map_while(Result::ok) {
                let stream =
                    stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream));
                stream.into_iter().for_each(|stream| self.open(stream, None));
            }
        }
        if self.shutdown.count() > 0 {
            sleep(LAST_CALL).await;
        }
        self.shutdown.shutdown().await;
    }
}

async fn reload_on(mut hangup: Signal, app: Arc<App>) {
    while hangup.recv().await.is_some() {
        let app = Arc::clone(&app);
        // A panic has been logged, and leaves the models as they were.
        let _ = tokio::task::spawn_blocking(move || reload(&app)).await;
    }
}

fn reload(app: &App) {
    let old = app.registry().clone();
    let (new, errors) = old.reloaded();
    for error in &errors {
        tracing::error!("not reloaded, so any model of this name stays as it was: {error}");
    }
    new.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    let models = new.models().count();
    *app.registry.write().unwrap_or_else(PoisonError::into_inner) = new;
    app.metrics.reload_failures.inc_by(errors.len() as u64);
    tracing::info!(models, failures = errors.len(), "reloaded");
}
