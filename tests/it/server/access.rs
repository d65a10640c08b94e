//! The key, and what keeps other sites out.

use super::harness::{PREDICT, Response, Server, known_pairs};
use crate::support::{refusal, residua};

const SITE: &str = "https://lab.example";
const KEYED: [(&str, &str); 1] = [("RESIDUA_API_KEY", "open sesame\n")];

fn predict(server: &Server, headers: &[(&str, &str)]) -> Response {
    let request = server.request("POST", PREDICT);
    let request = headers.iter().fold(request, |request, (name, value)| request.set(name, value));
    request.send_string(&known_pairs(1)).into()
}

fn preflight(server: &Server, origin: &str) -> Response {
    let request = server.request("OPTIONS", PREDICT).set("Origin", origin);
    let request = request.set("Access-Control-Request-Method", "POST");
    request.set("Access-Control-Request-Headers", "authorization").call().into()
}

#[test]
fn an_empty_key_is_an_error() {
    let mut command = residua(&["serve", "--listen", "127.0.0.1:0"]);
    assert!(refusal(command.env("RESIDUA_API_KEY", "")).contains("RESIDUA_API_KEY is empty"));
}

#[test]
fn a_key_guards_all_but_probes_and_files() {
    let server = Server::with_environment(&[], &KEYED);
    for path in ["/v1/models", "/v1/models/unknown", "/metrics", "/v2", "/v2/models/yeast"] {
        let response = server.get(path);
        assert_eq!((response.status, response.header("www-authenticate")), (401, Some("Bearer")));
    }
    for path in ["/health/live", "/health/ready", "/v2/health/ready", "/openapi.yaml", "/docs"] {
        assert_eq!(server.get(path).status, 200, "{path}");
    }
    for wrong in ["Bearer open", "Bearer open sesame!", "Bearer ", "Basic open sesame"] {
        predict(&server, &[("Authorization", wrong)]).problem(401, "unauthorized");
    }
    assert_eq!(predict(&server, &[("Authorization", "bearer open sesame")]).status, 200);
    server.wait_for_log("model=\"yeast\" status=200");
    assert!(!server.log().contains("sesame"));
}

#[test]
fn other_sites_cannot_drive_a_keyless_server() {
    let server = Server::start(&[]);
    for origin in [SITE, "null", "http://127.0.0.1:1"] {
        predict(&server, &[("Origin", origin)]).problem(403, "foreign_origin");
    }
    assert_eq!(preflight(&server, SITE).header("access-control-allow-origin"), None);
    let rebound = [
        ("Host", "lab.example"),
        ("Origin", "http://lab.example"),
        ("Sec-Fetch-Site", "same-origin"),
    ];
    assert!(predict(&server, &rebound).problem(403, "foreign_host").contains("--allow-host"));

    assert_eq!(predict(&server, &[("Origin", &format!("http://{}", server.address))]).status, 200);
    let probe = server.request("GET", "/health/live").set("Host", "lab.example").call();
    assert_eq!(Response::from(probe).status, 200);
}

#[test]
fn a_proxys_name_can_be_listed() {
    let server =
        Server::with_environment(&[], &[("RESIDUA_ALLOW_HOST", "one.example,Lab.example")]);
    assert_eq!(predict(&server, &[("Host", "lab.example:8443")]).status, 200);
    assert_eq!(predict(&server, &[("Origin", SITE)]).status, 200);
    predict(&server, &[("Host", "two.example")]).problem(403, "foreign_host");
}

#[test]
fn a_listed_origin_can_send_the_key_and_read_errors() {
    let server = Server::with_environment(&["--cors-origin", "https://lab.example/"], &KEYED);
    let allowed = preflight(&server, SITE);
    assert_eq!(allowed.header("access-control-allow-headers"), Some("authorization"));
    let key = ("Authorization", "Bearer open sesame");
    for (response, status) in [
        (allowed, 200),
        (predict(&server, &[("Origin", SITE), key]), 200),
        (predict(&server, &[("Origin", SITE)]), 401),
    ] {
        assert_eq!(
            (response.status, response.header("access-control-allow-origin")),
            (status, Some(SITE))
        );
    }
    preflight(&server, "https://other.example").problem(403, "foreign_origin");
}
