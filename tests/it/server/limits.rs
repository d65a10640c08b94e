//! Each limit on one request gives a 413 that names its option, and only past the limit.

use serde_json::json;

use super::harness::{
    PREDICT, Response, SEQUENCE, Server, example_matrix, gzip, known_pairs, read_to_close,
};

#[track_caller]
fn assert_past(response: &Response, limit: usize, option: &str) {
    let detail = response.problem(413, "limit_exceeded");
    assert!(detail.contains(&format!("limit of {limit} ")) && detail.contains(option), "{detail}");
}

#[test]
fn counts_are_limited() {
    let variables = [
        ("RESIDUA_MAX_PAIRS", "20"),
        ("RESIDUA_MAX_PROTEINS", "30"),
        ("RESIDUA_MAX_SAMPLES", "1"),
        ("RESIDUA_MAX_SEQUENCE_RESIDUES", "14000"),
    ];
    let server = Server::with_environment(&[], &variables);
    assert_eq!(server.post(PREDICT, known_pairs(20)).status, 200);
    assert_past(&server.post(PREDICT, known_pairs(21)), 20, "--max-pairs");
    let screen = json!({"baits": ["P16649"], "top": 21}).to_string();
    assert_past(&server.post("/v1/models/yeast/screen", screen), 20, "--max-pairs");

    let describe = |count: usize, repeats| {
        let records = (0..count).map(|n| format!(">p{n}\n{}\n", SEQUENCE.repeat(repeats)));
        server.post("/v1/features?skip_invalid=true", records.collect::<String>())
    };
    assert_eq!(describe(30, 1).json()["features"].as_array().unwrap().len(), 30);
    assert_past(&describe(31, 1), 30, "--max-proteins");
    assert_eq!(describe(1, 400).json()["skipped"], json!([]));
    assert_past(&describe(1, 401), 14_000, "--max-sequence-residues");

    let matrix = example_matrix(&server);
    let response =
        server.upload("/v1/models/leukemia/predict", &[("expression", matrix.as_bytes())]);
    assert_past(&response, 1, "--max-samples");
}

#[test]
fn bytes_are_limited_however_they_come() {
    const LIMIT: usize = 2_000_000;
    let server = Server::start(&["--max-body-bytes", &LIMIT.to_string()]);
    let padded = |text: &str, length: usize| text.to_owned() + &"\n".repeat(length - text.len());
    let (fits, too_long) = (padded(&known_pairs(1), LIMIT), padded(&known_pairs(1), LIMIT + 1));
    assert_eq!(server.post(PREDICT, &fits).status, 200);
    assert_eq!(server.post(PREDICT, gzip(&fits)).status, 200);

    let pairs = gzip(padded("P16649\tP14922", LIMIT / 2 + 1));
    let sequences = gzip(padded(&format!(">a\n{SEQUENCE}"), LIMIT / 2));
    for response in [
        server.post(PREDICT, &too_long),
        // The client is still sending when the answer comes.
        server.post(PREDICT, too_long.repeat(15)),
        server.post(PREDICT, gzip(&too_long)),
        server.request("POST", PREDICT).send(too_long.as_bytes()).into(),
        server.upload(PREDICT, &[("pairs", &pairs), ("sequences", &sequences)]),
    ] {
        assert_past(&response, LIMIT, "--max-body-bytes");
    }
}

#[test]
fn a_declared_length_is_refused_before_the_body_comes() {
    let server = Server::start(&["--idle-timeout", "1"]);
    assert!(read_to_close(server.begin_post(PREDICT, 1 << 40, "")).starts_with("HTTP/1.1 413"));
}

#[test]
fn an_answer_is_limited_by_the_memory_that_would_hold_it() {
    let server = Server::start(&["--max-body-bytes", "8000000", "--max-held-bytes", "32000000"]);
    // An answer has each identifier three times.
    let named =
        |length| json!({"pairs": [{"id": "x".repeat(length), "a": SEQUENCE, "b": SEQUENCE}]});
    assert!(server.post(PREDICT, named(1_000_000).to_string()).text().len() > 3_000_000);
    let refused = server.post(PREDICT, named(3_000_000).to_string());
    assert!(refused.problem(413, "limit_exceeded").contains("--max-held-bytes"));
}
