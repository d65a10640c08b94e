//! The OpenAPI specification, made from the handlers, and its browser.

use std::collections::HashSet;
use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use utoipa::OpenApi;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Header, Ref, RefOr, ResponseBuilder};
use utoipa_swagger_ui::Config;

use super::problem::{InferenceError, PROBLEM_JSON, Problem, unknown_route};
use super::reply::{JSON, SKIPPED, TSV, WARNINGS};
use crate::formats::{Decimal, GenesIn};

const KEY_SCHEME: &str = "key";

/// Failures that any route behind the key can give.
const ANY_FAILURES: [(&str, &str); 5] = [
    ("400", "The request is malformed"),
    ("401", "The server has a key, and the request does not"),
    ("403", "The origin or the host is not listed"),
    ("429", "The queue is full: try again after `Retry-After` seconds"),
    ("504", "The deadline passed"),
];
const MODEL_FAILURES: [(&str, &str); 2] =
    [("404", "No model has this name"), ("422", "The model is of the other kind")];
const BODY_FAILURES: [(&str, &str); 4] = [
    ("408", "The body stopped arriving"),
    ("409", "The encoder is not loaded"),
    ("413", "The request is past a limit"),
    ("422", "The request is well formed, but cannot be used"),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Residua",
        description = "Predicts protein interactions and tumour types by sparse representation. \
                       For research, not diagnosis."
    ),
    servers((url = ".", description = "The server that this file came from")),
    tags(
        (name = "predictions", description = "Labels, rankings and descriptors"),
        (name = "models", description = "What is served"),
        (name = "inference", description = "The KServe Open Inference Protocol"),
        (name = "operations", description = "Probes and metrics"),
    ),
    components(schemas(Problem, InferenceError, GenesIn, Decimal))
)]
struct Outline;

fn specification() -> String {
    let mut keyed = super::keyed_routes().into_openapi();
    for (path, item) in &mut keyed.paths.paths {
        for operation in [&mut item.get, &mut item.post].into_iter().flatten() {
            describe_failures(path, operation);
            describe_table_headers(operation);
            drop_repeated_parameters(operation);
            let key = SecurityRequirement::new(KEY_SCHEME, [""; 0]);
            operation.security = Some(vec![SecurityRequirement::default(), key]);
        }
    }
    let mut whole =
        Outline::openapi().merge_from(keyed).merge_from(super::probes::routes().into_openapi());
    whole.info.license = None;
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    whole.components.get_or_insert_default().add_security_scheme(KEY_SCHEME, bearer);
    whole.to_yaml().expect("a specification is plain data")
}

fn describe_failures(path: &str, operation: &mut Operation) {
    let (content_type, schema) =
        if path.starts_with("/v2") { (JSON, "InferenceError") } else { (PROBLEM_JSON, "Problem") };
    let failures = (ANY_FAILURES.iter())
        .chain(MODEL_FAILURES.iter().filter(|_| path.contains("{name}")))
        .chain(BODY_FAILURES.iter().filter(|_| operation.request_body.is_some()));
    for &(status, description) in failures {
        let content = Content::new(Some(Ref::from_schema_name(schema)));
        let response =
            ResponseBuilder::new().description(description).content(content_type, content);
        operation.responses.responses.insert(status.into(), response.into());
    }
}

fn describe_table_headers(operation: &mut Operation) {
    let Some(RefOr::T(success)) = operation.responses.responses.get_mut("200") else { return };
    if success.content.contains_key(TSV) {
        let headers = [
            (WARNINGS, "With a table: its warnings and skipped records, as a JSON array"),
            (SKIPPED, "With a table: how many records were skipped"),
        ];
        for (name, description) in headers {
            let mut header = Header::default();
            header.description = Some(description.into());
            success.headers.insert(name.to_string(), header.into());
        }
    }
}

/// Both kinds of prediction have some options in common.
fn drop_repeated_parameters(operation: &mut Operation) {
    let mut names = HashSet::new();
    if let Some(parameters) = &mut operation.parameters {
        parameters.retain(|parameter| match parameter {
            RefOr::T(parameter) => names.insert(parameter.name.clone()),
            RefOr::Ref(_) => true,
        });
    }
}

/// Every address is relative, so that these work under a proxy's path prefix.
pub fn routes() -> Router {
    static YAML: LazyLock<String> = LazyLock::new(specification);
    let yaml = async || ([(header::CONTENT_TYPE, "application/yaml")], &**YAML);
    Router::new()
        .route("/openapi.yaml", get(yaml))
        .route("/docs", get(async || Redirect::to("docs/")))
        .route("/docs/", get(browser_file))
        .route("/docs/{file}", get(browser_file))
}

async fn browser_file(file: Option<Path<String>>) -> Response {
    let config = Config::from("../openapi.yaml").validator_url("none").use_base_layout();
    match utoipa_swagger_ui::serve(file.as_ref().map_or("", |file| file), config.into())
        .ok()
        .flatten()
    {
        Some(file) => ([(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        None => unknown_route().await.into_response(),
    }
}
