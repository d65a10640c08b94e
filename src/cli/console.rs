//! The terminal: results on standard output; progress, warnings and errors on standard error.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Error, Fault, Result};
use crate::job::{Job, Observer};
use crate::service::{Answer, Format};

pub struct Console {
    format: Format,
    bar: ProgressBar,
    /// Shows its progress, if standard error is a terminal.
    pub job: Job,
}

impl Observer for ProgressBar {
    fn begin(&self, stage: &str, total: u64) {
        self.update(|state| {
            state.set_pos(0);
            state.set_len(total);
        });
        self.reset_eta();
        self.set_message(stage.to_owned());
    }

    fn advance(&self, steps: u64) {
        self.inc(steps);
    }
}

impl Console {
    pub fn new(format: Format) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% ({eta} left)");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        let job =
            if bar.is_hidden() { Job::default() } else { Job::observed_by(Arc::new(bar.clone())) };
        Self { format, bar, job }
    }

    pub fn print(&self, answer: &impl Answer) -> Result<()> {
        let skipped = by_reason(answer.skipped()).map(|line| format!("skipped: {line}"));
        self.tell(
            skipped.chain(answer.warnings().iter().map(|warning| format!("warning: {warning}"))),
        );
        let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match answer.write(self.format, &mut output).and_then(|()| output.flush()) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::internal(format!("cannot write the results: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn report(&self, error: &Error) {
        let others =
            by_reason(error.faults.get(1..).unwrap_or_default()).map(|line| format!("  {line}"));
        self.tell(std::iter::once(format!("error: {error}")).chain(others));
    }

    fn tell(&self, mut lines: impl Iterator<Item = String>) {
        self.bar.finish_and_clear();
        let mut output = BufWriter::new(io::stderr().lock());
        // If standard error is gone, there is nowhere left to say so.
        let _ = lines.try_for_each(|line| writeln!(output, "{line}"));
    }
}

/// A line for each run of records that share a reason, as all samples of a wrong file do.
fn by_reason(faults: &[Fault]) -> impl Iterator<Item = String> {
    faults.chunk_by(|first, second| first.reason == second.reason).map(|run| {
        let records: Vec<&str> = run.iter().map(|fault| &*fault.record).collect();
        format!("{}: {}", records.join("; "), run[0].reason)
    })
}
