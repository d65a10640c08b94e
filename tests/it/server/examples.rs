//! Every example in the README and the docs that calls the service works as written.
//!
//! An example is left out if its language, or a library that it loads, is not installed.

use std::path::Path;
use std::process::{Command, Output};

use super::harness::{Server, example_matrix};
use crate::support::{Scratch, fixture};

const DOCUMENTED_ADDRESS: &str = "127.0.0.1:8080";
/// Makes an HTTP error fail the script.
const STRICT_SHELL: &str =
    "set -eo pipefail\nhash curl\ncurl() { command curl -sS --fail \"$@\"; }\n";

/// The code blocks in `language` that call a server, and do not start one.
fn examples(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([root.join("README.md")]);
    let pages =
        pages.filter(|path| path.extension().is_some_and(|ending| ending == "md") && path.exists());
    let text: String = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let blocks = text.split("```").skip(1).step_by(2);
    let code = blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let starts_a_server =
        |code: &str| code.split_whitespace().any(|word| ["serve", "docker"].contains(&word));
    code.filter(|code| code.contains(DOCUMENTED_ADDRESS) && !starts_a_server(code))
        .map(str::to_owned)
        .collect()
}

/// A folder with the files that examples name.
fn files(server: &Server) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("proteins.fasta", std::fs::read(fixture("wsrc/proteins.fasta")).unwrap());
    scratch.write("pairs.tsv", std::fs::read(fixture("wsrc/query.tsv")).unwrap());
    scratch.write("baits.txt", "S001\nS002\n");
    for name in ["matrix.tsv", "matrix.gct"] {
        scratch.write(name, example_matrix(server));
    }
    scratch
}

fn run_examples(language: &str, interpreter: &str, extension: &str, preamble: &str) {
    let server = Server::start(&[]);
    let (scratch, examples) = (files(&server), examples(language));
    assert!(!examples.is_empty());
    let run = |code: &str| {
        let mut command = Command::new(interpreter);
        let script = scratch.write(&format!("example.{extension}"), format!("{preamble}{code}"));
        command.arg(script).current_dir(scratch.folder()).output()
    };
    for code in examples {
        let loads = |line: &&str| line.starts_with("import ") || line.starts_with("library(");
        let libraries: Vec<_> = code.lines().filter(loads).collect();
        if !run(&libraries.join("\n")).is_ok_and(|output| output.status.success()) {
            eprintln!("left out, for want of {interpreter} or of {libraries:?}");
            continue;
        }
        let Output { status, stderr, .. } =
            run(&code.replace(DOCUMENTED_ADDRESS, &server.address)).unwrap();
        assert!(status.success(), "{code}\n{}", String::from_utf8_lossy(&stderr));
    }
}

#[test]
fn in_curl() {
    run_examples("sh", "bash", "sh", STRICT_SHELL);
}

#[test]
fn in_python() {
    run_examples("python", "python3", "py", "");
}

#[test]
fn in_r() {
    run_examples("r", "Rscript", "R", "");
}

#[test]
fn in_javascript() {
    run_examples("js", "node", "mjs", "void FormData;\n");
}
