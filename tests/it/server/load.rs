//! Many requests at once, and clients that leave or dawdle. `scripts/check-service` times these.

use std::net::TcpStream;

use super::harness::{PREDICT, Server, known_pairs, read_to_close, wait_until};

const LARGE_QUEUE: &str = "queue_requests{lane=\"large\"}";

/// Asks for minutes of work, which no test waits for.
fn begin_endless(server: &Server) -> TcpStream {
    let body = known_pairs(2_000_000);
    server.begin_post(PREDICT, body.len(), &body)
}

fn without_pair_limit(options: &[&str]) -> Server {
    Server::with_environment(options, &[("RESIDUA_MAX_PAIRS", "2000000")])
}

#[test]
fn a_large_request_holds_up_no_smaller_one_and_stops_when_its_client_leaves() {
    let server = without_pair_limit(&["--threads", "1", "--max-queue", "16"]);
    let client = begin_endless(&server);
    wait_until(|| server.metric(LARGE_QUEUE) == 1.0);
    for count in [1, 100] {
        assert_eq!(server.post(PREDICT, known_pairs(count)).status, 200);
    }
    let refused = server.post(PREDICT, known_pairs(5_001));
    refused.problem(429, "busy");
    assert_eq!(refused.header("retry-after"), Some("1"));
    assert_eq!(server.metric(LARGE_QUEUE), 1.0);

    drop(client);
    server.wait_for_log("status=499");
    // The memory comes back only once the work has stopped.
    wait_until(|| server.metric("held_bytes") == 0.0);
}

#[test]
fn work_stops_at_the_deadline() {
    let server = without_pair_limit(&["--deadline", "0.3"]);
    let response = server.post(PREDICT, known_pairs(500_000));
    assert!(response.problem(504, "deadline_exceeded").contains("--deadline"));
    wait_until(|| server.metric("held_bytes") == 0.0);
}

#[test]
fn large_bodies_cannot_take_all_the_memory() {
    let server = Server::start(&["--max-body-bytes", "8000000", "--max-held-bytes", "32000000"]);
    let upload = server.begin_post(PREDICT, 8_000_000, &" ".repeat(100_000));
    wait_until(|| server.metric("held_bytes") >= 8e6);
    let second = known_pairs(1) + &" ".repeat(2_000_000);
    server.post(PREDICT, &second).problem(429, "busy");
    assert_eq!(server.post(PREDICT, known_pairs(1)).status, 200);

    drop(upload);
    wait_until(|| server.metric("held_bytes") == 0.0);
    assert_eq!(server.post(PREDICT, &second).status, 200);
}

#[test]
fn silent_clients_are_dropped() {
    let server = Server::start(&["--idle-timeout", "0.5"]);
    let silent = server.connect("");
    let half_headed = server.connect("GET /health/live HTTP/1.1\r\nHo");
    let kept_alive = server.connect("GET /health/live HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let half_bodied = server.begin_post(PREDICT, 100, "{");
    assert_eq!(read_to_close(silent), "");
    assert!(!read_to_close(half_headed).contains("200 OK"));
    assert!(read_to_close(kept_alive).starts_with("HTTP/1.1 200"));
    assert!(read_to_close(half_bodied).starts_with("HTTP/1.1 408"));
}

#[test]
fn an_unread_answer_is_counted_and_then_given_up() {
    let server = Server::start(&["--idle-timeout", "3"]);
    let fasta: String = (0..10_000).map(|n| format!(">p{n}\nMAHHLDEYVGKALLRMIKMFLM\n")).collect();
    let _client = server.begin_post("/v1/features", fasta.len(), &fasta);
    server.wait_for_log("route=\"/v1/features\" model=\"\" status=200");
    assert!(server.metric("held_bytes") > 10e6);
    wait_until(|| server.metric("held_bytes") == 0.0);
}
