//! What the tests share: the program, the fixtures, scratch files and tables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

/// The program, with these arguments.
pub fn residua(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_residua"));
    command.args(arguments);
    command
}

/// Standard output of a command that must succeed.
pub fn output(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// The JSON answer of a command that must succeed.
pub fn answer(command: &mut Command) -> Value {
    serde_json::from_str(&output(command.args(["--format", "json"]))).unwrap()
}

/// Standard error of a command that must refuse its input, and print no result.
pub fn refusal(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(1).stdout("").get_output().stderr.clone()).unwrap()
}

/// The path of a file under `tests/fixtures`.
pub fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The path of a file in the public data folder, if `RESIDUA_DATA` names one.
pub fn data(name: &str) -> Option<String> {
    let folder = std::env::var("RESIDUA_DATA").ok().filter(|folder| !folder.is_empty())?;
    Some(format!("{folder}/{name}"))
}

/// A folder that is removed with its files.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// The path of a file in it.
    pub fn path(&self, name: &str) -> String {
        PathBuf::from(self.folder()).join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and gives its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::write(&path, content).unwrap();
        path
    }
}

/// The rows of a TSV text, each by column name.
pub fn rows(text: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = text.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

/// A JSON number.
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
