//! An inference's outputs, as JSON or as bytes that follow it.

use serde::Serialize;
use utoipa::ToSchema;

use super::JSON_LENGTH;
use super::metadata::{ModelParameters, TensorMetadata};
use super::request::Inference;
use crate::error::Result;
use crate::model::Model;
use crate::server::metrics::Solves;
use crate::server::payload::Payload;
use crate::server::reply::{JSON, Reply, to_json};

/// What either kind of model found: a label for each row, and numbers for each row and class.
#[derive(Default)]
pub struct Outputs {
    pub labels: Vec<String>,
    pub residuals: Vec<f64>,
    pub probabilities: Vec<f64>,
    pub warnings: Vec<String>,
    pub solves: Solves,
}

/// The tensors that were asked for.
#[derive(Serialize, ToSchema)]
pub struct InferenceResponse<'a> {
    model_name: &'a str,
    /// The request's, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    parameters: ResponseParameters,
    outputs: Vec<ResponseOutput<'a>>,
    /// What the user should know.
    warnings: &'a [String],
}

/// What the protocol has no field for.
#[derive(Serialize, ToSchema)]
struct ResponseParameters {
    #[serde(flatten)]
    model: ModelParameters,
    /// The warnings as a JSON array, for clients that keep only the protocol's fields.
    warnings: String,
}

/// One tensor.
#[derive(Serialize, ToSchema)]
struct ResponseOutput<'a> {
    #[serde(flatten)]
    form: &'a TensorMetadata,
    /// Its elements, row by row, unless it is binary. An infinite residual is `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Value>>)]
    data: Option<Elements<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<BinarySize>,
}

/// Where a binary tensor is.
#[derive(Serialize, ToSchema)]
struct BinarySize {
    /// Its length in the bytes after the JSON.
    binary_data_size: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Elements<'a> {
    Strings(&'a [String]),
    Numbers(&'a [f64]),
}

impl Elements<'_> {
    fn append_to(self, binary: &mut Vec<u8>) -> BinarySize {
        let start = binary.len();
        match self {
            Self::Numbers(numbers) => binary.extend(numbers.iter().flat_map(|x| x.to_le_bytes())),
            Self::Strings(strings) => strings.iter().for_each(|text| {
                binary.extend((text.len() as u32).to_le_bytes());
                binary.extend(text.as_bytes());
            }),
        }
        BinarySize { binary_data_size: binary.len() - start }
    }
}

impl Outputs {
    pub fn reply(&self, payload: &Payload, model: &Model, inference: &Inference) -> Result<Reply> {
        let forms = TensorMetadata::outputs(model, self.labels.len() as i64);
        let elements = [
            Elements::Strings(&self.labels),
            Elements::Numbers(&self.residuals),
            Elements::Numbers(&self.probabilities),
        ];
        let mut binary = Vec::new();
        let outputs = inference.outputs.iter().map(|&(place, is_binary)| ResponseOutput {
            form: &forms[place],
            data: (!is_binary).then_some(elements[place]),
            parameters: is_binary.then(|| elements[place].append_to(&mut binary)),
        });
        let warnings = serde_json::Value::from(&self.warnings[..]).to_string();
        let mut body = to_json(&InferenceResponse {
            model_name: &model.name,
            id: inference.id.as_deref(),
            parameters: ResponseParameters { model: ModelParameters::of(model), warnings },
            outputs: outputs.collect(),
            warnings: &self.warnings,
        })?;
        let json_length = inference.outputs.iter().any(|output| output.1).then_some(body.len());
        body.append(&mut binary);
        let content_type = json_length.map_or(JSON, |_| "application/octet-stream");
        let mut reply = Reply::new(payload, content_type, body)?;
        reply.headers.extend(json_length.map(|length| (JSON_LENGTH, length.into())));
        reply.solves = self.solves;
        Ok(reply)
    }
}
