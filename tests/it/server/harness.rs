//! A running `residua serve` on a free loopback port, and ways to call it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

/// Only a broken server takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub const PREDICT: &str = "/v1/models/yeast/predict";
pub const SEQUENCE: &str = "MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI";

/// A server that is killed when dropped.
pub struct Server {
    process: Child,
    log: Arc<Mutex<String>>,
    /// Its host and port.
    pub address: String,
}

/// A whole response, of any status.
pub struct Response {
    pub status: u16,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Polls until `condition` holds.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "the condition never held");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        Self::with_environment(options, &[])
    }

    pub fn with_environment(options: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_residua"));
        command.args(["serve", "--listen", "127.0.0.1:0"]).args(options);
        command.env_remove("RESIDUA_API_KEY").envs(variables.iter().copied());
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let log = Arc::<Mutex<String>>::default();
        let mut server = Self { process, log: Arc::clone(&log), address: String::new() };
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| *log.lock().unwrap() += &(line + "\n"));
        });
        wait_until(|| server.log().contains("listening on") || server.log().contains("error:"));
        let log = server.log();
        let (_, rest) = log.split_once("listening on http://").expect(&log);
        server.address = rest.split([' ', '"']).next().unwrap().to_owned();
        server
    }

    pub fn request(&self, method: &str, path: &str) -> ureq::Request {
        ureq::request(method, &format!("http://{}{path}", self.address)).timeout(PATIENCE)
    }

    pub fn get(&self, path: &str) -> Response {
        self.request("GET", path).call().into()
    }

    /// Posts with no content type.
    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Response {
        self.request("POST", path).send_bytes(body.as_ref()).into()
    }

    /// Posts a multipart form, as `curl -F` does.
    pub fn upload(&self, path: &str, fields: &[(&str, &[u8])]) -> Response {
        let mut body = Vec::new();
        for (name, content) in fields {
            let head = format!("--CUT\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
            body.extend([head.as_bytes(), content, b"\r\n"].concat());
        }
        body.extend(b"--CUT--\r\n");
        let request = self.request("POST", path);
        request.set("Content-Type", "multipart/form-data; boundary=CUT").send_bytes(&body).into()
    }

    /// Opens a connection, and sends `text` on it.
    pub fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// Posts the start of a body of `length` bytes, and reads nothing.
    pub fn begin_post(&self, path: &str, length: usize, start: &str) -> TcpStream {
        let head = format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}");
        self.connect(&format!("{head}\r\nConnection: close\r\n\r\n{start}"))
    }

    /// The value of the metric's series with exactly this name and labels, or 0.
    pub fn metric(&self, series: &str) -> f64 {
        let text = self.get("/metrics").text();
        let value = |line: &str| line.strip_prefix("residua_")?.strip_prefix(series)?.parse().ok();
        text.lines().find_map(|line| value(&line.replace(' ', ""))).unwrap_or(0.0)
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        wait_until(|| self.log().contains(text));
    }

    pub fn signal(&self, name: &str) {
        let command = format!("kill -s {name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_until(|| self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl From<Result<ureq::Response, ureq::Error>> for Response {
    fn from(outcome: Result<ureq::Response, ureq::Error>) -> Self {
        let response = ureq::OrAnyStatus::or_any_status(outcome).unwrap();
        let value = |name: &str| response.header(name).unwrap().to_owned();
        let headers =
            response.headers_names().iter().map(|name| (name.clone(), value(name))).collect();
        let (status, mut body) = (response.status(), Vec::new());
        response.into_reader().read_to_end(&mut body).unwrap();
        Self { status, headers, body }
    }
}

impl Response {
    /// A header by its name in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }

    /// The body of a response that must have succeeded.
    #[track_caller]
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.body).into_owned();
        assert_eq!(self.status, 200, "{text}");
        text
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The detail of a response that must be this problem.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        let problem: Value = serde_json::from_slice(&self.body).unwrap();
        assert_eq!((self.status, &problem["code"]), (status, &json!(code)), "{problem}");
        assert_eq!(problem["status"], status);
        assert_eq!(problem["request_id"].as_str(), self.header("x-request-id"));
        assert_eq!(self.header("content-type"), Some("application/problem+json"));
        problem["detail"].as_str().unwrap().to_owned()
    }
}

/// A body with `count` copies of a pair that the yeast model has.
pub fn known_pairs(count: usize) -> String {
    let pair = r#"{"a":{"id":"P16649"},"b":{"id":"P14922"}}"#;
    format!(r#"{{"pairs":[{}]}}"#, vec![pair; count].join(","))
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// All that the server sends before it closes the connection.
pub fn read_to_close(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

/// The leukemia model's example samples as a table, with genes in rows.
pub fn example_matrix(server: &Server) -> String {
    let example = server.get("/v1/models/leukemia/example").json();
    let [first, second] = [0, 1].map(|sample| &example["samples"][sample]["values"]);
    let rows = first.as_object().unwrap().iter();
    let rows = rows.map(|(gene, value)| format!("{gene}\t{value}\t{}\n", second[gene]));
    format!("gene\tfirst\tsecond\n{}", rows.collect::<String>())
}
