//! What the server and its models say about themselves.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Model, Task};
use crate::server::App;
use crate::server::call::{ModelName, Named};
use crate::server::problem::Problem;

/// The server.
#[derive(Serialize, ToSchema)]
pub struct ServerMetadata {
    name: &'static str,
    version: &'static str,
    /// The protocol's extensions that it has.
    extensions: Vec<&'static str>,
}

/// A model's tensors.
#[derive(Serialize, ToSchema)]
pub struct ModelMetadata {
    name: String,
    platform: &'static str,
    inputs: Vec<TensorMetadata>,
    outputs: Vec<TensorMetadata>,
    parameters: ModelParameters,
}

/// A tensor's name and form.
#[derive(Serialize, ToSchema)]
pub struct TensorMetadata {
    pub name: &'static str,
    pub datatype: &'static str,
    /// -1 is any number of pairs or samples.
    pub shape: Vec<i64>,
}

/// What the protocol has no field for.
#[derive(Serialize, ToSchema)]
pub struct ModelParameters {
    /// The columns of `residuals` and `probabilities`, as a JSON array.
    classes: String,
    /// The model file's digest.
    digest: String,
}

/// A model that can answer.
#[derive(Serialize, ToSchema)]
pub struct ModelReadiness {
    name: String,
    ready: bool,
}

fn classes(model: &Model) -> &[String] {
    match &model.task {
        Task::Interaction(model) => &model.card.overview.classes,
        Task::Expression(model) => model.classifier.classes(),
    }
}

impl ModelParameters {
    pub fn of(model: &Model) -> Self {
        let classes = serde_json::Value::from(classes(model)).to_string();
        Self { classes, digest: model.digest.clone() }
    }
}

impl TensorMetadata {
    fn strings(name: &'static str, rows: i64) -> Self {
        Self { name, datatype: "BYTES", shape: vec![rows] }
    }

    fn numbers(name: &'static str, rows: i64, columns: usize) -> Self {
        Self { name, datatype: "FP64", shape: vec![rows, columns as i64] }
    }

    pub fn inputs(model: &Model) -> Vec<Self> {
        match &model.task {
            Task::Interaction(_) => vec![Self::strings("a", -1), Self::strings("b", -1)],
            Task::Expression(model) => vec![Self::numbers("values", -1, model.card.genes)],
        }
    }

    pub fn outputs(model: &Model, rows: i64) -> [Self; 3] {
        let by_class = |name| Self::numbers(name, rows, classes(model).len());
        [Self::strings("label", rows), by_class("residuals"), by_class("probabilities")]
    }
}

/// The server's name, version and extensions
#[utoipa::path(get, path = "/v2", tag = "inference", responses(
    (status = OK, description = "The server", body = ServerMetadata),
))]
pub async fn server_metadata() -> Json<ServerMetadata> {
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    Json(ServerMetadata { name, version, extensions: vec!["binary_tensor_data"] })
}

/// A model's inputs and outputs
#[utoipa::path(get, path = "/v2/models/{name}", tag = "inference", params(ModelName), responses(
    (status = OK, description = "Its tensors", body = ModelMetadata),
))]
pub async fn model_metadata(Named(model): Named) -> Json<ModelMetadata> {
    Json(ModelMetadata {
        name: model.name.clone(),
        platform: env!("CARGO_PKG_NAME"),
        inputs: TensorMetadata::inputs(&model),
        outputs: TensorMetadata::outputs(&model, -1).into(),
        parameters: ModelParameters::of(&model),
    })
}

/// Whether a model can answer
#[utoipa::path(get, path = "/v2/models/{name}/ready", tag = "inference", params(ModelName), responses(
    (status = OK, description = "It can", body = ModelReadiness),
    (status = CONFLICT, description = "Its encoder is not loaded", body = crate::server::problem::InferenceError),
))]
pub async fn model_ready(
    State(app): State<Arc<App>>,
    Named(model): Named,
) -> Result<Json<ModelReadiness>, Problem> {
    if let Task::Interaction(model) = &model.task {
        app.encoders.check_available(&model.card.encoder)?;
    }
    Ok(Json(ModelReadiness { name: model.name.clone(), ready: true }))
}
