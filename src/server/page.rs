//! The web page.

/// The page and its files, which need no key.
pub fn routes() -> axum::Router {
    axum::Router::new()
}
