//! The routes under `/v1`: their answers, and their errors.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::harness::{PREDICT, Response, SEQUENCE, Server, example_matrix, gzip, known_pairs};
use crate::support::{Scratch, answer, fixture, output, residua, rows};

const TSV: &str = "text/tab-separated-values";

#[test]
fn every_available_model_answers_its_own_example() {
    let server = Server::start(&[]);
    let list = server.get("/v1/models").json();
    assert!(list["models"].as_array().unwrap().len() >= 10);
    for card in list["models"].as_array().unwrap() {
        let path = format!("/v1/models/{}", card["name"].as_str().unwrap());
        assert_eq!(&server.get(&path).json(), card);
        let example = server.get(&format!("{path}/example"));
        let response = server.post(&format!("{path}/predict"), example.text());
        if card["available"] == false {
            assert_eq!(response.problem(409, "encoder_absent"), card["remedy"]);
            continue;
        }
        let answer = response.json();
        assert_eq!(answer["model"]["digest"], card["digest"]);
        assert!(card["classes"].as_array().unwrap().contains(&answer["predictions"][0]["label"]));
    }
}

#[test]
fn uploads_get_the_command_lines_answer_in_every_lane() {
    let (server, scratch) = (Server::start(&[]), Scratch::new());
    let fasta = fixture("wsrc/proteins.fasta");
    let sequences = gzip(std::fs::read(&fasta).unwrap());
    for count in [1, 100, 5_001] {
        let table: String = (0..count).map(|n| format!("S{:03}\tP14922\n", n % 150)).collect();
        let fields = [("pairs", table.as_bytes()), ("sequences", &sequences), ("prior", b"0.1")];
        let mut command = residua(&["predict", "--model", "yeast", "--prior", "0.1"]);
        command.args(["--sequences", &fasta, "--pairs", &scratch.write("pairs.tsv", &table)]);
        let expected = output(command.args(["--format", "json"]));
        assert!(server.upload(PREDICT, &fields).text() == expected, "{count} pairs differ");
    }
}

#[test]
fn screens_features_and_profiles_get_the_command_lines_answer() {
    let (server, scratch) = (Server::start(&[]), Scratch::new());
    let path = fixture("descriptor/proteins.fasta");
    let fasta = std::fs::read(&path).unwrap();
    let features = answer(&mut residua(&["features", &path]));
    assert_eq!(server.post("/v1/features", &fasta).json(), features);
    assert_eq!(server.post("/v1/features", gzip(&fasta)).json(), features);
    assert_eq!(server.upload("/v1/features", &[("sequences", &fasta)]).json(), features);

    let hits =
        answer(&mut residua(&["screen", "--model", "yeast", "--sequences", &path, "--top", "7"]));
    assert_eq!(
        server.upload("/v1/models/yeast/screen?top=7", &[("sequences", &fasta)]).json(),
        hits
    );

    let matrix = example_matrix(&server);
    let file = scratch.write("matrix.tsv", &matrix);
    let expected = answer(&mut residua(&["predict", "--model", "leukemia", "--expression", &file]));
    let fields = [("expression", matrix.as_bytes()), ("genes_in", b"rows")];
    assert_eq!(server.upload("/v1/models/leukemia/predict", &fields).json(), expected);
    let genes = server.get("/v1/models/leukemia/genes").json();
    assert_eq!(genes["genes"].as_array().unwrap().len(), rows(&matrix).len());
}

#[test]
fn json_is_read_whatever_it_is_called_and_however_it_is_sent() {
    let (server, body) = (Server::start(&[]), known_pairs(20));
    let expected = server.post(PREDICT, &body).text();
    let post = |name, value| server.request("POST", PREDICT).set(name, value);
    let ways = [
        post("Content-Type", "application/x-www-form-urlencoded").send_string(&body),
        post("Content-Encoding", "gzip").send_bytes(&gzip(&body)),
        post("Transfer-Encoding", "chunked").send(format!("\u{feff} {body}").as_bytes()),
    ];
    ways.into_iter().for_each(|way| assert_eq!(Response::from(way).text(), expected));
}

#[test]
fn an_answer_is_compressed_only_if_it_is_long_and_the_client_accepts_it() {
    let server = Server::start(&[]);
    let get = |path: &str, accepted: &str| {
        let mut bytes = Vec::new();
        let request = format!("GET {path} HTTP/1.0\r\nAccept-Encoding: {accepted}\r\n\r\n");
        server.connect(&request).read_to_end(&mut bytes).unwrap();
        let body =
            bytes.split_off(bytes.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(bytes).unwrap().contains("content-encoding: gzip"), body)
    };
    let ((is_packed, packed), mut unpacked) = (get("/v1/models", "br, gzip"), Vec::new());
    assert!(is_packed);
    GzDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
    assert_eq!(get("/v1/models", "gzip;q=0"), (false, unpacked));
    assert!(!get("/v1/models/yeast/example", "gzip").0);
}

#[test]
fn a_table_keeps_names_as_text_and_tells_what_was_skipped() {
    let server = Server::start(&[]);
    let body = json!({"pairs": [
        {"id": "=1+1", "a": SEQUENCE, "b": SEQUENCE},
        {"id": "é", "a": SEQUENCE, "b": "MKV"},
    ]});
    let request =
        server.request("POST", &format!("{PREDICT}?skip_invalid=True")).set("Accept", TSV);
    let response = Response::from(request.send_string(&body.to_string()));
    let text = response.text();
    assert_eq!(rows(&text).iter().map(|row| row["id"]).collect::<Vec<_>>(), ["'=1+1"]);
    assert_eq!(response.header("residua-skipped"), Some("1"));
    let warnings: Vec<String> =
        serde_json::from_str(response.header("residua-warnings").unwrap()).unwrap();
    assert!(warnings.last().unwrap().starts_with("skipped pair \"é\", protein b"), "{warnings:?}");
}

#[test]
fn faulty_records_are_listed() {
    let pair = json!({"a": SEQUENCE, "b": format!("{SEQUENCE}?A")});
    let response = Server::start(&[]).post(PREDICT, json!({"pairs": vec![pair; 120]}).to_string());
    assert!(response.problem(422, "invalid_sequence").contains("120 faulty records"));
    let problem: Value = serde_json::from_slice(&response.body).unwrap();
    assert_eq!(problem["title"], "Invalid sequence");
    assert_eq!(problem["faults"].as_array().unwrap().len(), 100);
    assert_eq!(problem["faults"][99]["record"], "pair 100, protein b");
}

#[test]
fn no_field_is_ignored() {
    let server = Server::start(&[]);
    let pairs = ("pairs", &b"P16649\tP14922\n"[..]);
    for (extra, cause) in [
        (("priro", "0.1"), "unknown field `priro`"),
        (("genes_in", "rows"), "unknown field `genes_in`"),
        (("prior", "a tenth"), "must be a number"),
        (("skip_invalid", "perhaps"), "must be true or false"),
        (("pairs", "P16649\tP16649\n"), "given twice"),
    ] {
        let response = server.upload(PREDICT, &[pairs, (extra.0, extra.1.as_bytes())]);
        assert!(response.problem(400, "invalid_field").contains(cause), "{cause}");
    }
    server
        .upload(&format!("{PREDICT}?prior=0.2"), &[pairs, ("prior", b"0.1")])
        .problem(400, "invalid_field");
    server.post(&format!("{PREDICT}?top=3"), known_pairs(1)).problem(400, "invalid_field");
    server.upload(PREDICT, &[]).problem(400, "missing_field");
}

#[test]
fn input_for_the_other_kind_of_model_says_so() {
    let server = Server::start(&[]);
    for response in [
        server.post(PREDICT, r#"{"samples": []}"#),
        server.upload(PREDICT, &[("expression", b"gene\ts\n")]),
        server.post("/v1/models/colon/predict", known_pairs(1)),
        server.upload("/v1/models/colon/predict", &[("pairs", b"a\tb\n")]),
        server.post("/v1/models/colon/screen", "{}"),
        server.get("/v1/models/yeast/genes"),
    ] {
        response.problem(422, "wrong_model_kind");
    }
}

#[test]
fn every_failure_is_a_problem() {
    let server = Server::start(&[]);
    server.get("/v1/nothing").problem(404, "unknown_route");
    assert!(server.get("/v1/models/yest").problem(404, "unknown_model").contains("yeast"));
    server.get("/v1/models/%ff").problem(404, "unknown_model");
    let response = server.get(PREDICT);
    response.problem(405, "method_not_allowed");
    assert_eq!(response.header("allow"), Some("POST"));
    server.post(PREDICT, "").problem(400, "malformed_json");
    server.post(PREDICT, &gzip(known_pairs(1))[..30]).problem(400, "malformed_encoding");
    server
        .post("/v1/features?encoder=esm2-8m", format!(">a\n{SEQUENCE}"))
        .problem(409, "encoder_absent");
    for content_type in ["multipart/form-data", "multipart/form-data; boundary=x"] {
        let request = server.request("POST", PREDICT).set("Content-Type", content_type);
        Response::from(request.send_string("--x\r\ncut short")).problem(400, "malformed_form");
    }
    let one_line = server.post("/v1/features", format!(">a{SEQUENCE}>b{SEQUENCE}"));
    assert!(String::from_utf8_lossy(&one_line.body).contains("--data-binary"));
}
