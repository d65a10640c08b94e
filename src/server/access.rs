//! Who may call: the key, and the checks that keep other sites' pages from driving the server.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, AllowOrigin, Any, CorsLayer};

use super::App;
use super::problem::Problem;
use crate::error::{Error, Result, quoted};

/// Who may call a server.
pub struct Access {
    /// Digests are compared, so that the time taken does not tell the key's length either.
    key_digest: Option<[u8; 32]>,
    origins: Vec<HeaderValue>,
    hosts: Vec<String>,
    checks_host: bool,
}

fn unsafe_setting(detail: impl Into<String>) -> Error {
    Error::unusable("invalid_option", detail)
}

impl Access {
    /// Refuses settings that would leave a server open by accident.
    pub fn new(
        listen: SocketAddr,
        key: Option<&[u8]>,
        is_public: bool,
        origins: &[String],
        hosts: &[String],
    ) -> Result<Self> {
        // A secret that is read from a file often ends in a newline.
        let key = key.map(<[u8]>::trim_ascii);
        if key.is_some_and(<[u8]>::is_empty) {
            return Err(unsafe_setting("RESIDUA_API_KEY is empty: give it a key, or unset it"));
        }
        let is_loopback = listen.ip().to_canonical().is_loopback();
        if key.is_none() && !is_loopback && !is_public {
            return Err(unsafe_setting(format!(
                "other machines can reach {listen}: set RESIDUA_API_KEY, or pass --public to \
                 serve anyone"
            )));
        }
        Ok(Self {
            key_digest: key.map(|key| Sha256::digest(key).into()),
            origins: origins.iter().map(|url| origin_of(url.trim())).collect::<Result<_>>()?,
            hosts: hosts.iter().map(|host| listed_host(host.trim())).collect::<Result<_>>()?,
            checks_host: key.is_none() && is_loopback,
        })
    }

    /// The layer that lets the listed origins read answers, if any is listed.
    pub(super) fn cors(&self) -> Option<CorsLayer> {
        (!self.origins.is_empty()).then(|| {
            CorsLayer::new()
                .allow_origin(AllowOrigin::list(self.origins.clone()))
                .allow_methods([Method::GET, Method::POST])
                .allow_headers(AllowHeaders::mirror_request())
                .expose_headers(Any)
                .max_age(Duration::from_secs(3600))
        })
    }

    fn admits_key(&self, headers: &HeaderMap) -> bool {
        let Some(digest) = &self.key_digest else { return true };
        let credentials = headers.get(header::AUTHORIZATION).map(HeaderValue::as_bytes);
        credentials.and_then(|value| value.split_at_checked("Bearer ".len())).is_some_and(
            |(scheme, key)| {
                scheme.eq_ignore_ascii_case(b"Bearer ")
                    && Sha256::digest(key.trim_ascii())[..].ct_eq(digest).into()
            },
        )
    }

    fn lists_host(&self, authority: &str) -> bool {
        host_name(authority).is_some_and(|name| self.hosts.contains(&name))
    }

    /// A site can point its own name at 127.0.0.1, and so become this server's origin.
    fn admits_host(&self, host: &str) -> bool {
        let is_loopback = |name: String| {
            let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
            name.rsplit('.').next() == Some("localhost")
                || address.is_ok_and(|address| address.to_canonical().is_loopback())
        };
        !self.checks_host || host_name(host).is_some_and(is_loopback) || self.lists_host(host)
    }

    fn admits_origin(&self, origin: &str, host: Option<&str>, headers: &HeaderMap) -> bool {
        let authority = origin.split_once("://").map_or(origin, |(_, authority)| authority);
        // No page can set this header. It vouches for our own page when a proxy rewrites Host.
        headers.get("sec-fetch-site").is_some_and(|site| site == "same-origin")
            || host.is_some_and(|host| host.eq_ignore_ascii_case(authority))
            || self.origins.iter().any(|listed| listed == origin)
            || self.hosts.iter().any(|listed| listed == authority)
    }
}

/// A host's name in lower case, without its port.
fn host_name(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().to_ascii_lowercase())
}

fn listed_host(host: &str) -> Result<String> {
    host_name(host).ok_or_else(|| {
        unsafe_setting(format!("--allow-host {}: give a name such as lab.example", quoted(host)))
    })
}

/// The origin that a browser would send for a page at this address.
fn origin_of(url: &str) -> Result<HeaderValue> {
    let origin = url.to_ascii_lowercase().parse::<Uri>().ok().and_then(|uri| {
        let (scheme, authority) = (uri.scheme_str()?, uri.authority()?.as_str());
        let usual_port = if scheme == "https" { ":443" } else { ":80" };
        let authority = authority.strip_suffix(usual_port).unwrap_or(authority);
        format!("{scheme}://{authority}").parse().ok().filter(|_| !authority.contains('*'))
    });
    origin.ok_or_else(|| {
        let url = quoted(url);
        unsafe_setting(format!("--cors-origin {url}: name one site, such as https://lab.example"))
    })
}

pub(super) async fn require_key(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if !app.settings.access.admits_key(request.headers()) {
        let detail = "this server needs its key: send the header Authorization: Bearer KEY";
        return Err(Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail));
    }
    Ok(next.run(request).await)
}

pub(super) async fn refuse_other_sites(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (access, headers) = (&app.settings.access, request.headers());
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes())));
    let refusal = |code, name: &str, option| {
        let detail = format!("{} is not listed: start the server with {option}", quoted(name));
        Problem::new(StatusCode::FORBIDDEN, code, detail)
    };
    if let Some(host) = host.as_deref().filter(|host| !access.admits_host(host)) {
        return Err(refusal("foreign_host", host, "--allow-host NAME"));
    }
    if let Some(origin) = origin
        && !access.admits_origin(&origin, host.as_deref(), headers)
    {
        return Err(refusal("foreign_origin", &origin, "--cors-origin URL"));
    }
    Ok(next.run(request).await)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn access(listen: &str, key: Option<&str>, is_public: bool) -> Result<Access> {
        Access::new(listen.parse().unwrap(), key.map(str::as_bytes), is_public, &[], &[])
    }

    #[test]
    fn other_addresses_need_a_key_or_to_be_public() {
        for address in ["0.0.0.0:80", "[::]:80", "192.0.2.1:80"] {
            assert!(access(address, None, false).is_err());
            assert!(access(address, Some("key"), false).is_ok());
            assert!(access(address, None, true).is_ok());
            assert!(access(address, Some(" \n"), true).is_err());
        }
        assert!(access("[::1]:80", None, false).is_ok());
    }

    #[test]
    fn keyless_loopback_admits_only_its_own_names() {
        let access = access("127.0.0.1:80", None, false).unwrap();
        for host in ["localhost", "LOCALHOST:80", "app.localhost", "127.0.0.1:9", "[::1]:80"] {
            assert!(access.admits_host(host), "{host}");
        }
        for host in ["localhost.example", "127.0.0.1.example", "notlocalhost", "192.0.2.1", ""] {
            assert!(!access.admits_host(host), "{host}");
        }
    }

    #[test]
    fn an_origin_is_listed_as_browsers_send_it() {
        assert_eq!(origin_of("https://Lab.example:443/portal/").unwrap(), "https://lab.example");
        assert_eq!(origin_of("http://localhost:8080").unwrap(), "http://localhost:8080");
        for url in ["*", "null", "lab.example", "https://*.example"] {
            assert!(origin_of(url).is_err(), "{url}");
        }
    }
}
