//! Logs, metrics, reloading and stopping.

use std::io::Write;

use serde_json::{Value, json};

use super::harness::{PREDICT, Response, SEQUENCE, Server, known_pairs, read_to_close, wait_until};
use crate::support::{Scratch, output, refusal, residua};

fn built_in(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/models/{name}.safetensors", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn logs_and_metrics_hold_nothing_of_a_users() {
    let server = Server::start(&["--log-format", "json", "--log-level", "debug"]);
    let pair = |b| json!({"pairs": [{"id": "patient-7", "a": SEQUENCE, "b": b}]}).to_string();
    server.post(PREDICT, pair(SEQUENCE));
    server.post(&format!("{PREDICT}?prior=patient-7"), pair(SEQUENCE));
    server.post("/v1/models/patient-7/predict", pair(SEQUENCE));
    server.get("/patient-7");
    let request = server.request("POST", PREDICT).set("X-Request-Id", "portal-42");
    let response = Response::from(request.send_string(&pair("patient-7")));
    assert_eq!(response.header("x-request-id"), Some("portal-42"));

    server.wait_for_log("portal-42");
    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = lines.iter().find(|line| line["request_id"] == "portal-42").unwrap();
    assert_eq!([&line["model"], &line["status"]], [&json!("yeast"), &json!(422)]);
    let recorded = log + &server.get("/metrics").text();
    assert!(!recorded.contains("patient") && !recorded.contains(SEQUENCE), "{recorded}");
}

#[test]
fn metrics_count_requests_solves_and_the_bounded_cache() {
    let server = Server::start(&["--cache-entries", "2"]);
    for ending in ["A", "A", "C", "D"] {
        let pair = json!({"a": format!("{SEQUENCE}{ending}"), "b": {"id": "P14922"}});
        assert_eq!(server.post(PREDICT, json!({"pairs": [pair, pair]}).to_string()).status, 200);
    }
    let target = r#"route="/v1/models/{name}/predict",model="yeast""#;
    for (series, expected) in [
        (format!("requests_total{{status=\"200\",{target}}}"), 4.0),
        (format!("request_duration_seconds_count{{{target}}}"), 4.0),
        (format!("solves_total{{status=\"optimal\",{target}}}"), 8.0),
        ("cache_hits_total".into(), 1.0),
        ("cache_misses_total".into(), 3.0),
        ("cache_entries".into(), 2.0),
    ] {
        assert_eq!(server.metric(&series), expected, "{series}");
    }
}

#[test]
fn a_reload_keeps_the_old_model_in_place_of_a_bad_file() {
    let scratch = Scratch::new();
    scratch.write("ours.safetensors", built_in("colon"));
    let server = Server::start(&["--models", &scratch.path("")]);
    let digest = |name: &str| server.get(&format!("/v1/models/{name}")).json()["digest"].clone();

    scratch.write("ours.safetensors", &built_in("srbct")[..5_000]);
    scratch.write("new.safetensors", built_in("srbct"));
    server.signal("HUP");
    server.wait_for_log("failures=1");
    assert!(server.log().contains("ours.safetensors: "));
    assert_eq!([digest("ours"), digest("new")], [digest("colon"), digest("srbct")]);
    assert_eq!(server.metric("reload_failures_total"), 1.0);

    std::fs::rename(scratch.path("new.safetensors"), scratch.path("ours.safetensors")).unwrap();
    server.signal("HUP");
    server.wait_for_log("failures=0");
    assert_eq!(digest("ours"), digest("srbct"));
    server.get("/v1/models/new").problem(404, "unknown_model");
}

#[test]
fn a_request_under_way_is_answered_before_the_server_stops() {
    let (mut server, body) = (Server::start(&[]), known_pairs(1));
    let mut client = server.begin_post(PREDICT, body.len(), &body[..5]);
    wait_until(|| server.metric("held_bytes") > 0.0);
    server.signal("TERM");
    server.wait_for_log("draining");
    client.write_all(&body.as_bytes()[5..]).unwrap();
    assert!(read_to_close(client).contains("\"predictions\""));
    assert!(server.wait_for_exit().success());
}

#[test]
fn a_draining_server_is_not_ready_but_answers() {
    let mut server = Server::start(&["--drain-delay", "600"]);
    let check = || residua(&["serve", "--check-health", "--listen", &server.address]);
    output(&mut check());
    server.signal("TERM");
    wait_until(|| server.get("/health/ready").status == 503);
    assert!(refusal(&mut check()).contains("not ready"));
    assert_eq!(server.get("/health/live").status, 200);
    let response = server.post(PREDICT, known_pairs(1));
    assert_eq!((response.status, response.header("connection")), (200, Some("close")));

    server.signal("INT");
    assert_eq!(server.wait_for_exit().code(), Some(1));
}
