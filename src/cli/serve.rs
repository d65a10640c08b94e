//! The `serve` command.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser};

use super::value_enum;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::{BuiltIn, Registry};
use crate::server::{self, Access, Capacity, LogFormat, Settings};
use crate::service::Encoders;

value_enum!(LogFormat { Text: "text", Json: "json" });

#[derive(clap::Args)]
#[command(after_help = "With RESIDUA_API_KEY set, requests need the header \
                        `Authorization: Bearer KEY`.")]
pub struct Serve {
    /// Where to listen. Beyond loopback, it needs RESIDUA_API_KEY or --public
    #[arg(long, env = "RESIDUA_LISTEN", value_name = "HOST:PORT", value_parser = address)]
    #[arg(default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// A folder of your own model files, read again on SIGHUP
    #[arg(long, env = "RESIDUA_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,
    /// A language model to load: esm2-8m, esm2-35m, or a folder of ESM-2 weights
    #[arg(long, env = "RESIDUA_ENCODER", value_name = "NAME", value_delimiter = ',')]
    encoder: Vec<String>,
    /// A site whose pages may call the server
    #[arg(long, env = "RESIDUA_CORS_ORIGIN", value_name = "URL", value_delimiter = ',')]
    cors_origin: Vec<String>,
    /// A name under which a reverse proxy offers the server
    #[arg(long, env = "RESIDUA_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Serve other machines without a key
    #[arg(long, env = "RESIDUA_PUBLIC", value_parser = BoolishValueParser::new())]
    public: bool,
    /// Descriptors to keep in memory
    #[arg(long, env = "RESIDUA_CACHE_ENTRIES", value_name = "N", default_value_t = 50_000)]
    cache_entries: usize,
    /// How to write the log
    #[arg(long, env = "RESIDUA_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// error, warn, info (a line for each request) or debug
    #[arg(long, env = "RESIDUA_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    /// How long to go on accepting after SIGTERM, while a balancer notices
    #[arg(long, env = "RESIDUA_DRAIN_DELAY", value_name = "SECONDS", value_parser = seconds)]
    #[arg(default_value = "0")]
    drain_delay: Duration,
    /// Do not serve, but exit with 0 if the server at --listen is ready
    #[arg(long)]
    check_health: bool,
    #[command(flatten, next_help_heading = "Limits")]
    bounds: Bounds,
}

#[derive(clap::Args)]
struct Bounds {
    /// Bytes of a body, once decompressed too
    #[arg(long, env = "RESIDUA_MAX_BODY_BYTES", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.body_bytes)]
    max_body_bytes: usize,
    /// Residues in one sequence
    #[arg(long, env = "RESIDUA_MAX_SEQUENCE_RESIDUES", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.sequence_residues)]
    max_sequence_residues: usize,
    /// Proteins in a request
    #[arg(long, env = "RESIDUA_MAX_PROTEINS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.proteins)]
    max_proteins: usize,
    /// Pairs in a prediction, or hits of a screen
    #[arg(long, env = "RESIDUA_MAX_PAIRS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.pairs)]
    max_pairs: usize,
    /// Samples in a prediction
    #[arg(long, env = "RESIDUA_MAX_SAMPLES", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.samples)]
    max_samples: usize,
    /// Residues for a language model to encode in a request
    #[arg(long, env = "RESIDUA_MAX_ENCODED_RESIDUES", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::SERVER.encoded_residues)]
    max_encoded_residues: usize,
    /// Small requests waiting or running; medium ones get a half, and large ones a sixteenth
    #[arg(long, env = "RESIDUA_MAX_QUEUE", value_name = "N", value_parser = count())]
    #[arg(default_value_t = 256)]
    max_queue: usize,
    /// Bytes for all requests and answers together [default: 1 GiB, or 8 of the largest bodies]
    #[arg(long, env = "RESIDUA_MAX_HELD_BYTES", value_name = "N", value_parser = count())]
    max_held_bytes: Option<usize>,
    /// Open connections; more wait to be accepted
    #[arg(long, env = "RESIDUA_MAX_CONNECTIONS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = 4096)]
    max_connections: usize,
    /// The longest that a request may take
    #[arg(long, env = "RESIDUA_DEADLINE", value_name = "SECONDS", value_parser = timeout)]
    #[arg(default_value = "300")]
    deadline: Duration,
    /// The longest that a client may send or take nothing
    #[arg(long, env = "RESIDUA_IDLE_TIMEOUT", value_name = "SECONDS", value_parser = timeout)]
    #[arg(default_value = "30")]
    idle_timeout: Duration,
}

/// The upper bound keeps products of limits far from overflow.
fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1 << 44)
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let addresses = text.to_socket_addrs().into_iter().flatten();
    addresses
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or("give a host and a port, such as 127.0.0.1:8080")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|time| !time.is_zero()).ok_or("give more than 0 seconds")
}

impl Serve {
    pub fn run(self, built_in: BuiltIn) -> Result<()> {
        let Self { listen, bounds, .. } = self;
        if self.check_health {
            return server::check_health(listen);
        }
        let key = std::env::var_os("RESIDUA_API_KEY");
        let key = key.as_ref().map(|key| key.as_encoded_bytes());
        let limits = Limits {
            body_bytes: bounds.max_body_bytes,
            sequence_residues: bounds.max_sequence_residues,
            proteins: bounds.max_proteins,
            pairs: bounds.max_pairs,
            samples: bounds.max_samples,
            encoded_residues: bounds.max_encoded_residues,
        };
        let held_bytes = bounds.max_held_bytes.unwrap_or(Capacity::default_held_bytes(&limits));
        let settings = Settings {
            listen,
            access: Access::new(listen, key, self.public, &self.cors_origin, &self.allow_host)?,
            limits,
            capacity: Capacity { queue: bounds.max_queue, held_bytes },
            connections: bounds.max_connections,
            deadline: bounds.deadline,
            idle_timeout: bounds.idle_timeout,
            drain_delay: self.drain_delay,
            log_format: self.log_format,
            log_level: self.log_level,
        };
        let registry = Registry::load(built_in, self.models.as_deref())?;
        let encoders = Encoders::for_server(self.cache_entries);
        self.encoder.iter().try_for_each(|name| encoders.load(name).map(drop))?;
        server::run(settings, registry, encoders)
    }
}
