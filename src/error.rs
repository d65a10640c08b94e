//! The one error type, which both the command line and the server report.

use serde::Serialize;
use utoipa::ToSchema;

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error lists at most this many faulty records.
pub const MAX_LISTED_FAULTS: usize = 100;

/// A message gives at most this many names as examples.
pub const LISTED_NAMES: usize = 12;

/// What went wrong, in the broad terms that decide an HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input cannot be parsed.
    Malformed,
    /// The input parses, but cannot be used.
    Unusable,
    /// A named model or file does not exist.
    NotFound,
    /// A model needs an encoder that is not loaded.
    Unavailable,
    /// The input is past a stated limit.
    TooLarge,
    /// The work was stopped before it finished.
    Cancelled,
    /// The machine or this program failed; the input is not to blame.
    Internal,
}

/// One record that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Fault {
    /// Which record, such as `pair "q7", protein b` or `line 12`.
    pub record: String,
    /// A stable name for the cause.
    pub code: &'static str,
    /// The cause and the remedy.
    pub reason: String,
}

/// A failure, with a stable `code` for programs and a `detail` for people.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    /// The broad cause.
    pub kind: ErrorKind,
    /// A stable snake-case name for the cause.
    pub code: &'static str,
    /// The record, the position, the cause and the remedy.
    pub detail: String,
    /// The first [`MAX_LISTED_FAULTS`] faulty records, when records are to blame.
    pub faults: Vec<Fault>,
}

impl Error {
    /// An error that lists no records.
    pub fn new(kind: ErrorKind, code: &'static str, detail: impl Into<String>) -> Self {
        Self { kind, code, detail: detail.into(), faults: Vec::new() }
    }

    /// Input that cannot be parsed.
    pub fn malformed(code: &'static str, detail: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, code, detail)
    }

    /// Input that parses but cannot be used.
    pub fn unusable(code: &'static str, detail: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unusable, code, detail)
    }

    /// Input past a limit; `detail` names the limit and says what to do.
    pub fn too_large(detail: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, "limit_exceeded", detail)
    }

    /// A failure of the machine or of this program.
    pub fn internal(detail: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, "internal", detail)
    }

    /// Says where the error happened, such as in which file.
    #[must_use]
    pub fn within(mut self, place: impl std::fmt::Display) -> Self {
        self.detail = format!("{place}: {}", self.detail);
        self
    }

    /// Blames one record, so that it can be listed with others or skipped.
    pub fn blame(self, record: impl Into<String>) -> Fault {
        Fault { record: record.into(), code: self.code, reason: self.detail }
    }

    /// Fails with every fault listed, if there is any.
    pub fn refuse_faults(mut faults: Vec<Fault>) -> Result<()> {
        let Some(first) = faults.first() else { return Ok(()) };
        let mut error = Self::unusable(first.code, first.to_string());
        if faults.len() > 1 {
            error.detail += &format!(" ({} faulty records in all)", faults.len());
        }
        faults.truncate(MAX_LISTED_FAULTS);
        Err(Self { faults, ..error })
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.record, self.reason)
    }
}

/// Users' text as messages show it: in quotes, with control characters escaped, and cut short.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few names in quotes, and how many more there are.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> =
        names.by_ref().take(LISTED_NAMES).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_faults_are_counted_and_the_first_hundred_listed() {
        let faults = (0..150).map(|n| Error::unusable("odd", "is odd").blame(format!("line {n}")));
        let error = Error::refuse_faults(faults.collect()).unwrap_err();
        assert_eq!(error.detail, "line 0: is odd (150 faulty records in all)");
        assert_eq!(error.faults.len(), 100);
    }

    #[test]
    fn quoted_text_is_short_and_printable() {
        assert_eq!(quoted("a\u{1b}b"), "\"a\\u{1b}b\"");
        assert_eq!(quoted(&"é".repeat(500)).chars().count(), 65);
    }
}
