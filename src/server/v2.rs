//! The KServe Open Inference Protocol (v2, REST), with Triton's extension for binary tensors.

mod metadata;
mod request;
mod response;

use std::sync::Arc;

use axum::http::HeaderName;
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::call::{Call, ModelName, Named};
use super::cost::Cost;
use super::metrics::Solves;
use super::problem::Problem;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Model, Task};
use crate::service::Service;
use crate::service::pairs::{PairInput, PairOptions};
use crate::service::profiles::{ProfileInput, ProfileOptions};
use request::{Inference, InferenceRequest, invalid};
use response::{InferenceResponse, Outputs};

/// The length of the JSON that precedes binary tensors.
const JSON_LENGTH: HeaderName = HeaderName::from_static("inference-header-content-length");

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(metadata::server_metadata))
        .routes(routes!(metadata::model_metadata))
        .routes(routes!(metadata::model_ready))
        .routes(routes!(infer))
}

/// Classify pairs (`a` and `b`) or profiles (`values`)
#[utoipa::path(post, path = "/v2/models/{name}/infer", tag = "inference", params(ModelName),
    request_body(content = InferenceRequest, example = json!({"inputs": [
        {"name": "a", "shape": [1], "datatype": "BYTES", "data": ["MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI"]},
        {"name": "b", "shape": [1], "datatype": "BYTES", "data": ["MCDAECPYQKLSMCCVPYRYIPNGCWLAWPLCLAP"]},
    ]})),
    responses((status = OK, description = "The outputs; any binary ones follow the JSON", content(
        (InferenceResponse = "application/json"), ("application/octet-stream"),
    ))),
)]
async fn infer(Named(model): Named, call: Call) -> Result<Response, Problem> {
    call.answer(Cost::of_prediction(&model), move |service, payload, job| {
        let content = payload.content(&service.limits)?;
        let inference = Inference::parse(&content, payload.header(JSON_LENGTH), &model)?;
        let outputs = match model.task {
            Task::Interaction(_) => infer_pairs(service, &model, &inference, job)?,
            Task::Expression(_) => infer_profiles(service, &model, &inference, job)?,
        };
        outputs.reply(payload, &model, &inference)
    })
    .await
}

fn infer_pairs(
    service: &Service,
    model: &Model,
    inference: &Inference,
    job: &Job,
) -> Result<Outputs> {
    let a = inference.input("a")?.strings(&service.limits)?;
    let b = inference.input("b")?.strings(&service.limits)?;
    if a.len() != b.len() {
        let (a, b) = (a.len(), b.len());
        return Err(invalid(format!("a has {a} sequences and b has {b}: each pair needs both")));
    }
    let pairs: Vec<[&str; 2]> = a.iter().zip(&b).map(|(a, b)| [&**a, &**b]).collect();
    let options = PairOptions { prior: inference.prior, ..PairOptions::default() };
    let answer = service.predict_pairs(model, PairInput::Sequences(&pairs), options, job)?;
    let mut outputs = Outputs { solves: Solves::of(&answer), ..Outputs::default() };
    for row in answer.predictions {
        outputs.labels.push(row.label.into());
        outputs.residuals.extend([row.residuals.interacting, row.residuals.non_interacting]);
        let probabilities = [row.probabilities.interacting, row.probabilities.non_interacting];
        outputs.probabilities.extend(probabilities);
    }
    Ok(Outputs { warnings: answer.warnings, ..outputs })
}

fn infer_profiles(
    service: &Service,
    model: &Model,
    inference: &Inference,
    job: &Job,
) -> Result<Outputs> {
    if inference.prior.is_some() {
        return Err(invalid("the parameter prior is for interaction models only"));
    }
    let genes = model.as_expression()?.card.genes;
    let values = inference.input("values")?.numbers(genes, &service.limits)?;
    let input = ProfileInput::Dense { values: &values, genes };
    let answer = service.predict_profiles(model, input, ProfileOptions::default(), job)?;
    let mut outputs = Outputs { solves: Solves::of(&answer), ..Outputs::default() };
    for row in answer.predictions {
        outputs.labels.push(row.label);
        outputs.residuals.extend(row.residuals.values());
        outputs.probabilities.extend(row.probabilities.values());
    }
    Ok(Outputs { warnings: answer.warnings, ..outputs })
}
