//! The web page, whose files in `web/` are compiled in.

pub mod plot;

use axum::Router;
use axum::http::{HeaderName, header};
use axum::routing::get;

/// Only the page's own files, and the plots that it has fetched. No string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// A file's path on the server, and its text.
type File = (&'static str, &'static str);

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("/page/", $name), include_str!(concat!("../../web/src/", $name)))),*]
    };
}

const INDEX: File = ("/", include_str!("../../web/index.html"));
const STYLES: &[File] = files!["forms.css", "layout.css", "results.css"];
const SCRIPTS: &[File] = files![
    "activity.js",
    "api.js",
    "blame.js",
    "card.js",
    "curl.js",
    "dom.js",
    "fields.js",
    "key.js",
    "main.js",
    "network.js",
    "pair-detail.js",
    "pair-results.js",
    "pairs.js",
    "plot.js",
    "profile-detail.js",
    "profile-results.js",
    "profiles.js",
    "proteins.js",
    "results.js",
    "screen.js",
    "table.js",
    "words.js",
    "workbench.js",
];

fn headers(content_type: &'static str) -> [(HeaderName, &'static str); 5] {
    [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // The files are small, and modules from two versions must never meet.
        (header::CACHE_CONTROL, "no-cache"),
    ]
}

/// The page and its files, which need no key.
pub fn routes() -> Router {
    let kinds: [(&str, &[File]); 4] = [
        ("text/html; charset=utf-8", &[INDEX]),
        ("text/css; charset=utf-8", STYLES),
        ("text/javascript; charset=utf-8", SCRIPTS),
        ("image/svg+xml", files!["icon.svg"]),
    ];
    let mut router = Router::new();
    for (content_type, files) in kinds {
        for &(path, text) in files {
            router = router.route(path, get((headers(content_type), text)));
        }
    }
    router
}
