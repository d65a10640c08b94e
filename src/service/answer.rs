//! What all answers share: warnings, skipped records, and two ways of being written.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind, Fault, Result};
use crate::formats::TsvWriter;
use crate::model::Model;
use crate::sparse::Status;

/// How an answer is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A table.
    Tsv,
    /// All of it.
    Json,
}

/// The result of an operation.
pub trait Answer: Serialize {
    /// Writes its rows, after a header.
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()>;

    /// What the user should know, though the operation succeeded.
    fn warnings(&self) -> &[String];

    /// The records that `skip_invalid` left out.
    fn skipped(&self) -> &[Fault] {
        &[]
    }

    /// How each of its solves ended.
    fn solver_statuses(&self) -> Vec<Status> {
        Vec::new()
    }

    /// Writes it to `output`, which should be buffered.
    fn write(&self, format: Format, mut output: impl Write) -> io::Result<()> {
        if format == Format::Tsv {
            let mut table = TsvWriter::new(output);
            self.write_table(&mut table)?;
            return table.finish().map(drop);
        }
        serde_json::to_writer(&mut output, self)?;
        output.write_all(b"\n")
    }
}

/// Exactly which model answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct ModelStamp {
    /// Its name.
    pub name: String,
    /// Its file's digest.
    pub digest: String,
}

impl From<&Model> for ModelStamp {
    fn from(model: &Model) -> Self {
        Self { name: model.name.clone(), digest: model.digest.clone() }
    }
}

/// The faulty records of one request.
#[derive(Debug, Default)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    /// Gives the value, or notes that the record is faulty. A passed limit fails the whole request.
    pub fn check<T>(
        &mut self,
        result: Result<T>,
        record: impl FnOnce() -> String,
    ) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error.kind, ErrorKind::Malformed | ErrorKind::Unusable) => {
                self.0.push(error.blame(record()));
                Ok(None)
            }
            Err(error) => Err(error.within(record())),
        }
    }

    /// Fails if there are any or, with `skip_invalid`, warns of them and gives them back.
    pub fn settle(self, skip_invalid: bool, warnings: &mut Vec<String>) -> Result<Vec<Fault>> {
        if !skip_invalid {
            return Error::refuse_faults(self.0).map(|()| Vec::new());
        }
        if let Some(first) = self.0.first() {
            warnings.push(format!(
                "faulty records were skipped ({}); the first is {first}",
                self.0.len()
            ));
        }
        Ok(self.0)
    }
}

/// Warnings for the solves that did not end at the optimum.
pub fn solver_warnings(statuses: &[Status]) -> impl Iterator<Item = String> {
    let causes = [
        (Status::BoundNotMet, "the dictionary is too small to meet the error bound"),
        (Status::NotConverged, "rounding stopped the solver short of the optimum"),
    ];
    causes.into_iter().filter_map(|(status, cause)| {
        let count = statuses.iter().filter(|&&other| other == status).count();
        (count > 0).then(|| {
            format!("for {count} of {} answers, {cause} (status {})", statuses.len(), status.name())
        })
    })
}

/// Writes a nested value as `field` and `value` columns, with dots in the fields' paths.
pub fn write_fields<W: Write>(value: &impl Serialize, table: &mut TsvWriter<W>) -> io::Result<()> {
    fn write<W: Write>(path: &str, value: &Value, table: &mut TsvWriter<W>) -> io::Result<()> {
        let mut descend =
            |key: &str, value| write(format!("{path}.{key}").trim_start_matches('.'), value, table);
        match value {
            Value::Object(fields) => fields.iter().try_for_each(|(key, value)| descend(key, value)),
            Value::Array(items) => {
                items.iter().zip(1..).try_for_each(|(value, n)| descend(&n.to_string(), value))
            }
            Value::String(text) => table.text(path).text(text).end_row(),
            Value::Number(number) if number.is_f64() => {
                table.text(path).number(number.as_f64().unwrap_or(f64::NAN)).end_row()
            }
            Value::Null => table.text(path).number(f64::NAN).end_row(),
            other => table.text(path).text(&other.to_string()).end_row(),
        }
    }
    table.texts(["field", "value"]).end_row()?;
    write("", &serde_json::to_value(value)?, table)
}
