//! The log, on standard error. A thread of its own writes it, so a slow reader stalls no request.

use std::io::{self, IsTerminal, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};

/// Lines past this much unwritten text are dropped, and counted.
const MOST_PENDING_BYTES: usize = 4 << 20;
/// A busy server writes its lines in batches this far apart.
const BATCH_INTERVAL: Duration = Duration::from_millis(20);

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One JSON object a line.
    Json,
}

struct Pending {
    text: Vec<u8>,
    dropped_lines: usize,
    /// Whether the writing thread has nothing in hand, and waits to be woken.
    is_idle: bool,
}

static PENDING: Mutex<Pending> =
    Mutex::new(Pending { text: Vec::new(), dropped_lines: 0, is_idle: false });
static CHANGE: Condvar = Condvar::new();

fn pending() -> MutexGuard<'static, Pending> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes one whole line at a time.
struct Lines;

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut pending = pending();
        if pending.text.len() < MOST_PENDING_BYTES {
            pending.text.extend_from_slice(line);
        } else {
            pending.dropped_lines += 1;
        }
        if std::mem::take(&mut pending.is_idle) {
            CHANGE.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_batches() {
    loop {
        let (text, lines) = {
            let mut pending = pending();
            pending.is_idle = pending.text.is_empty();
            CHANGE.notify_all();
            let woken = CHANGE.wait_while(pending, |pending| pending.is_idle);
            let Pending { text, dropped_lines, .. } =
                &mut *woken.unwrap_or_else(PoisonError::into_inner);
            (std::mem::take(text), std::mem::take(dropped_lines))
        };
        // If standard error is gone, there is nowhere left to say so.
        let _ = io::stderr().write_all(&text);
        if lines > 0 {
            tracing::warn!(lines, "standard error was too slow, so log lines were dropped");
        }
        std::thread::sleep(BATCH_INTERVAL);
    }
}

/// Waits a moment, when dropped, for the last lines to be written.
pub struct Log;

impl Drop for Log {
    fn drop(&mut self) {
        drop(CHANGE.wait_timeout_while(pending(), Duration::from_secs(1), |log| !log.is_idle));
    }
}

pub fn start(format: LogFormat, level: tracing::Level) -> Result<Log> {
    let subscriber =
        tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(|| Lines);
    let started = match format {
        LogFormat::Text => subscriber.with_ansi(io::stderr().is_terminal()).try_init(),
        LogFormat::Json => subscriber.json().flatten_event(true).try_init(),
    };
    started
        .and_then(|()| Ok(std::thread::Builder::new().name("log".into()).spawn(write_batches)?))
        .map_err(|cause| Error::internal(format!("cannot start the log: {cause}")))?;
    // A panic's message may quote a user's data, so only its place is logged.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(location = panic.location().map(tracing::field::display), "panic");
    }));
    Ok(Log)
}
