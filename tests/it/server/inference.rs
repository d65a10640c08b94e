//! The Open Inference Protocol gives what `/v1` gives.

use serde_json::{Value, json};

use super::harness::{PREDICT, Response, SEQUENCE, Server};
use crate::support::number;

const YEAST: &str = "/v2/models/yeast/infer";

fn strings(name: &str, shape: &[usize], data: Value) -> Value {
    json!({"name": name, "shape": shape, "datatype": "BYTES", "data": data})
}

#[test]
fn pairs_in_json_get_the_same_numbers() {
    let (server, other) = (Server::start(&[]), SEQUENCE.repeat(2));
    let pairs = json!({"prior": 0.1, "pairs": [{"a": SEQUENCE, "b": SEQUENCE}, {"a": other, "b": SEQUENCE}]});
    let expected = server.post(PREDICT, pairs.to_string()).json()["predictions"][1].clone();
    let inputs = [
        strings("b", &[2, 1], json!([[SEQUENCE], [SEQUENCE]])),
        strings("a", &[2], json!([SEQUENCE, other])),
    ];
    let request = json!({"id": "r1", "parameters": {"prior": "0.1"}, "inputs": inputs});
    let answer = server.post(YEAST, request.to_string()).json();
    assert_eq!([&answer["id"], &answer["model_name"]], ["r1", "yeast"]);
    let outputs = &answer["outputs"];
    assert_eq!(outputs[0]["data"][1], expected["label"]);
    assert_eq!(outputs[1]["shape"], json!([2, 2]));
    assert_eq!(outputs[1]["data"][3], expected["residuals"]["non_interacting"]);
    assert_eq!(outputs[2]["data"][2], expected["probabilities"]["interacting"]);
}

#[test]
fn profiles_in_binary_get_the_same_numbers() {
    let server = Server::start(&[]);
    let example = server.get("/v1/models/colon/example");
    let expected =
        server.post("/v1/models/colon/predict", &example.body).json()["predictions"][0].clone();
    let (genes, sample) =
        (server.get("/v1/models/colon/genes").json(), &example.json()["samples"][0]);
    let values = genes["genes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|gene| &sample["values"][gene.as_str().unwrap()]);
    let bytes: Vec<u8> = values.flat_map(|value| number(value).to_le_bytes()).collect();

    let width = &server.get("/v2/models/colon").json()["inputs"][0]["shape"][1];
    let head = json!({
        "inputs": [{"name": "values", "shape": [1, width], "datatype": "FP64", "parameters": {"binary_data_size": bytes.len()}}],
        "outputs": [{"name": "probabilities"}, {"name": "label", "parameters": {"binary_data": true}}],
    }).to_string();
    let request = server.request("POST", "/v2/models/colon/infer");
    let request = request.set("Inference-Header-Content-Length", &head.len().to_string());
    let response = Response::from(request.send_bytes(&[head.as_bytes(), &bytes].concat()));

    let length = response.header("inference-header-content-length").unwrap().parse().unwrap();
    let (head, binary) = response.body.split_at(length);
    let head: Value = serde_json::from_slice(head).unwrap();
    assert_eq!(head["outputs"][0]["data"][1], expected["probabilities"]["tumour"]);
    assert_eq!(expected["label"], "normal");
    assert_eq!(binary, b"\x06\0\0\0normal");
}

#[test]
fn errors_have_the_protocols_form() {
    let server = Server::start(&[]);
    let b = strings("b", &[1], json!([SEQUENCE]));
    let binary = json!({"name": "a", "shape": [1], "datatype": "BYTES", "parameters": {"binary_data_size": 9}});
    for (a, status, cause) in [
        (strings("a", &[2], json!([SEQUENCE])), 400, "does not match its shape"),
        (strings("a", &[1], json!([SEQUENCE, SEQUENCE])), 400, "does not match its shape"),
        (strings("a", &[2], json!([SEQUENCE, SEQUENCE])), 400, "each pair needs both"),
        (strings("values", &[1], json!([SEQUENCE])), 400, "not one of this model's a, b"),
        (b.clone(), 400, "given twice"),
        (binary, 400, "binary_data_size"),
        (strings("a", &[usize::MAX], json!([])), 413, "--max-pairs"),
        (strings("a", &[1], json!(["MKV"])), 422, "pair 1, protein a"),
    ] {
        let response = server.post(YEAST, json!({"inputs": [a, b]}).to_string());
        let body: Value = serde_json::from_slice(&response.body).unwrap();
        assert!(
            response.status == status && body["error"].as_str().unwrap().contains(cause),
            "{body}"
        );
    }
    assert_eq!(server.get("/v2/models/yeast/ready").json()["ready"], true);
    assert_eq!(server.get("/v2/models/unknown/ready").status, 404);
}
