//! Predictions, screens and descriptors, from JSON or from uploaded files.

use axum::response::Response;
use serde::Deserialize;
use serde::de::IgnoredAny;
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::formats::Input;
use crate::job::Job;
use crate::model::{Model, Task};
use crate::server::call::{Call, ModelName, Named};
use crate::server::cost::Cost;
use crate::server::form::Form;
use crate::server::payload::{Payload, is_json};
use crate::server::problem::Problem;
use crate::server::reply::{JSON, Reply};
use crate::service::features::{FeatureAnswer, FeatureInput, FeatureOptions, FeatureRequest};
use crate::service::pair_answer::{PairAnswer, ScreenAnswer};
use crate::service::pairs::{PairInput, PairOptions, PairRequest};
use crate::service::profiles::{ProfileAnswer, ProfileInput, ProfileOptions, ProfileRequest};
use crate::service::screen::{ScreenInput, ScreenOptions, ScreenRequest};
use crate::service::{Service, json};

/// Pairs for an interaction model, or samples for an expression model.
#[derive(ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the API")]
pub enum PredictRequest<'a> {
    Pairs(PairRequest<'a>),
    Profiles(ProfileRequest),
}

/// The answer of an interaction model, or of an expression model.
#[derive(ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the API")]
enum PredictAnswer {
    Pairs(PairAnswer),
    Profiles(ProfileAnswer),
}

/// Files to classify. Any query parameter can be a field too.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the API")]
struct PredictForm {
    /// For an interaction model: a table with two protein identifiers in each row.
    #[schema(format = Binary, required = false)]
    pairs: String,
    /// For an interaction model: FASTA, with the proteins that the model lacks.
    #[schema(format = Binary, required = false)]
    sequences: String,
    /// For an expression model: a matrix.
    #[schema(format = Binary, required = false)]
    expression: String,
    /// For an expression model: a table from your gene identifiers to the model's.
    #[schema(format = Binary, required = false)]
    aliases: String,
}

/// Files to screen. Any query parameter can be a field too.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the API")]
struct ScreenForm {
    /// FASTA.
    #[schema(format = Binary, required = false)]
    sequences: String,
    /// FASTA, or identifiers.
    #[schema(format = Binary, required = false)]
    baits: String,
    /// FASTA, or identifiers.
    #[schema(format = Binary, required = false)]
    against: String,
}

/// A file to describe. Any query parameter can be a field too.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the API")]
struct FeatureForm {
    /// FASTA.
    #[schema(format = Binary)]
    sequences: String,
}

/// Classify protein pairs or expression profiles
#[utoipa::path(post, path = "/v1/models/{name}/predict", tag = "predictions",
    params(ModelName, PairOptions, ProfileOptions),
    request_body(content(
        (PredictRequest = "application/json", examples(
            ("identifiers" = (summary = "Proteins that the yeast model has", value = json!({
                "pairs": [{"a": {"id": "P16649"}, "b": {"id": "P14922"}}]
            }))),
            ("sequences" = (summary = "Your own sequences", value = json!({
                "pairs": [{
                    "id": "q1",
                    "a": "MGLESLECYFGDGSLGCHYYSVRQHMLTPISKLWMDVCTMHIETKSVYLLRGIKVASESRGVQVDCLLGFRGVSKL",
                    "b": {"id": "P14922"}
                }]
            }))),
        )),
        (PredictForm = "multipart/form-data"),
    )),
    responses((status = OK, description = "Labels and residuals, in the order given", content(
        (PredictAnswer = "application/json"), (String = "text/tab-separated-values"),
    ))),
)]
pub async fn predict(Named(model): Named, call: Call) -> Result<Response, Problem> {
    call.answer(Cost::of_prediction(&model), move |service, payload, job| {
        let form =
            Form::read(payload, &service.limits, &["pairs", "sequences", "expression", "aliases"])?;
        let reply = classify(service, &model, &form, payload, job);
        reply.map_err(|error| wrong_kind(&model, &form, &error).unwrap_or(error))
    })
    .await
}

fn classify(
    service: &Service,
    model: &Model,
    form: &Form,
    payload: &Payload,
    job: &Job,
) -> Result<Reply> {
    if form.has_file("pairs") || form.has_file("sequences") {
        model.as_interaction()?;
    }
    if form.has_file("expression") || form.has_file("aliases") {
        model.as_expression()?;
    }
    if let Task::Interaction(_) = model.task {
        let options = form.options()?;
        let input = match &form.body {
            Some(body) => PairInput::Json(body),
            None => PairInput::Files {
                pairs: form.required_file("pairs")?,
                sequences: form.file("sequences"),
            },
        };
        return Reply::of(payload, service.predict_pairs(model, input, options, job)?);
    }
    let options = form.options()?;
    let input = match &form.body {
        Some(body) => ProfileInput::Json(body),
        None => ProfileInput::Files {
            expression: form.required_file("expression")?,
            aliases: form.file("aliases"),
        },
    };
    Reply::of(payload, service.predict_profiles(model, input, options, job)?)
}

/// A plainer error than "unknown field" for JSON that is meant for the other kind of model.
fn wrong_kind(model: &Model, form: &Form, error: &Error) -> Option<Error> {
    #[derive(Deserialize)]
    struct Outline {
        pairs: Option<IgnoredAny>,
        samples: Option<IgnoredAny>,
    }
    let body = form.body.as_ref().filter(|_| error.code == "malformed_json")?;
    match json::parse(body).ok()? {
        Outline { pairs: Some(_), samples: None } => model.as_interaction().err(),
        Outline { pairs: None, samples: Some(_) } => model.as_expression().err(),
        _ => None,
    }
}

/// Rank all pairs of some proteins, or baits against a set
#[utoipa::path(post, path = "/v1/models/{name}/screen", tag = "predictions",
    params(ModelName, ScreenOptions),
    request_body(content(
        (ScreenRequest = "application/json", example = json!({"baits": ["P16649"], "top": 10})),
        (ScreenForm = "multipart/form-data"),
    )),
    responses((status = OK, description = "The best pairs, best first", content(
        (ScreenAnswer = "application/json"), (String = "text/tab-separated-values"),
    ))),
)]
pub async fn screen(Named(model): Named, call: Call) -> Result<Response, Problem> {
    model.as_interaction()?;
    call.answer(Cost::of_screen(&model), move |service, payload, job| {
        let form = Form::read(payload, &service.limits, &["sequences", "baits", "against"])?;
        let input = match &form.body {
            Some(body) => ScreenInput::Json(body),
            None => ScreenInput::Files {
                sequences: form.file("sequences"),
                baits: form.file("baits"),
                against: form.file("against"),
            },
        };
        Reply::of(payload, service.screen(&model, input, form.options()?, job)?)
    })
    .await
}

/// Describe proteins as numbers
#[utoipa::path(post, path = "/v1/features", tag = "predictions",
    params(FeatureOptions),
    request_body(content(
        (FeatureRequest = "application/json", example = json!({
            "proteins": {"fragment": "MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI"}
        })),
        (String = "text/plain", example = ">fragment\nMLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI\n"),
        (FeatureForm = "multipart/form-data"),
    )),
    responses((status = OK, description = "A descriptor for each protein", content(
        (FeatureAnswer = "application/json"), (String = "text/tab-separated-values"),
    ))),
)]
pub async fn features(call: Call) -> Result<Response, Problem> {
    call.answer(Cost::of_features(), |service, payload, job| {
        let form = Form::read(payload, &service.limits, &["sequences"])?;
        let says_json = payload.header(axum::http::header::CONTENT_TYPE).starts_with(JSON);
        let input = match &form.body {
            Some(body) if is_json(body) || says_json && !body.starts_with(b">") => {
                FeatureInput::Json(body)
            }
            Some(body) => FeatureInput::Fasta(Input::new("the body", &body[..])),
            None => FeatureInput::Fasta(form.required_file("sequences")?),
        };
        Reply::of(payload, service.features(input, form.options()?, job)?)
    })
    .await
}
