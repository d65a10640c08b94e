//! What the models say about themselves.

use std::sync::Arc;

use axum::response::Response;

use super::predictions::PredictRequest;
use crate::model::Task;
use crate::server::call::{Call, ModelName, Named};
use crate::server::cost::Cost;
use crate::server::problem::Problem;
use crate::server::reply::Reply;
use crate::service::cards::{ModelCard, ModelList};
use crate::service::profiles::GeneList;
use crate::service::{pairs, profiles};

/// List the models
#[utoipa::path(get, path = "/v1/models", tag = "models", responses(
    (status = OK, description = "Every model's card", content(
        (ModelList = "application/json"), (String = "text/tab-separated-values"),
    )),
))]
pub async fn list_models(call: Call) -> Result<Response, Problem> {
    let app = Arc::clone(&call.app);
    call.answer(Cost::default(), move |service, payload, _| {
        let list = service.list(&app.registry());
        Reply::of(payload, list)
    })
    .await
}

/// A model's card: its method, training data and measured accuracy
#[utoipa::path(get, path = "/v1/models/{name}", tag = "models", params(ModelName), responses(
    (status = OK, description = "The card", content(
        (ModelCard = "application/json"), (String = "text/tab-separated-values"),
    )),
))]
pub async fn model_card(Named(model): Named, call: Call) -> Result<Response, Problem> {
    call.answer(Cost::default(), move |service, payload, _| {
        Reply::of(payload, service.card(&model))
    })
    .await
}

/// The gene identifiers that an expression model reads
#[utoipa::path(get, path = "/v1/models/{name}/genes", tag = "models",
    params(("name" = String, Path, description = "A model's name.", example = "leukemia")),
    responses((status = OK, description = "The identifiers", content(
        (GeneList = "application/json"), (String = "text/tab-separated-values"),
    ))),
)]
pub async fn model_genes(Named(model): Named, call: Call) -> Result<Response, Problem> {
    call.answer(Cost::default(), move |service, payload, _| {
        Reply::of(payload, service.genes(&model)?)
    })
    .await
}

/// A body for `predict` that works with this model
#[utoipa::path(get, path = "/v1/models/{name}/example", tag = "models", params(ModelName), responses(
    (status = OK, description = "Pairs of the model's proteins, or synthetic profiles", body = PredictRequest),
))]
pub async fn model_example(Named(model): Named, call: Call) -> Result<Response, Problem> {
    call.answer(Cost::default(), move |_, payload, _| match &model.task {
        Task::Interaction(model) => Reply::json(payload, &pairs::example_request(model)),
        Task::Expression(model) => Reply::json(payload, &profiles::example_request(model)),
    })
    .await
}
