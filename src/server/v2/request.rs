//! An inference request's tensors, from JSON or from the bytes that follow it.
//!
//! A tensor's shape is held to the limits before its data is read, and its data to its shape.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::metadata::TensorMetadata;
use crate::error::{Error, Result, quoted};
use crate::limits::Limits;
use crate::model::Model;
use crate::service::json::{self, Text};

/// Tensors to classify.
#[derive(Deserialize, ToSchema)]
pub struct InferenceRequest<'a> {
    /// Any name, to be given back.
    id: Option<String>,
    parameters: Option<RequestParameters>,
    #[serde(borrow)]
    #[schema(value_type = Vec<RequestInput>)]
    inputs: &'a RawValue,
    /// The outputs to give; all of them by default.
    #[serde(borrow)]
    #[schema(value_type = Option<Vec<RequestOutput>>)]
    outputs: Option<&'a RawValue>,
}

/// Options. The protocol lets clients and gateways add their own.
#[derive(Default, Deserialize, ToSchema)]
struct RequestParameters {
    /// For pairs: the share of true pairs to assume, as a number or as text.
    #[schema(value_type = Option<f64>)]
    prior: Option<Number>,
    /// Give outputs as bytes after the JSON.
    binary_data_output: Option<bool>,
}

/// Triton's parameters cannot be fractions, so its clients send them as text.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Number(f64);

impl TryFrom<Box<RawValue>> for Number {
    type Error = &'static str;

    fn try_from(raw: Box<RawValue>) -> Result<Self, Self::Error> {
        raw.get().trim_matches('"').parse().map(Self).map_err(|_| "prior must be a number")
    }
}

/// One tensor.
#[derive(Deserialize, ToSchema)]
struct RequestInput<'a> {
    /// `a`, `b` or `values`.
    name: String,
    /// `[pairs]`, `[pairs, 1]` or `[samples, genes]`.
    #[serde(borrow)]
    #[schema(value_type = Vec<usize>)]
    shape: &'a RawValue,
    /// `BYTES` for sequences; `FP64`, `FP32`, `INT64` or `INT32` for values.
    datatype: String,
    parameters: Option<TensorParameters>,
    /// Its elements, flat or in rows. `null` is a missing value.
    #[serde(borrow)]
    #[schema(value_type = Option<Vec<Value>>)]
    data: Option<&'a RawValue>,
}

/// An output to give.
#[derive(Deserialize, ToSchema)]
struct RequestOutput {
    /// `label`, `residuals` or `probabilities`.
    name: String,
    parameters: Option<TensorParameters>,
}

/// How a tensor is sent.
#[derive(Deserialize, ToSchema)]
struct TensorParameters {
    /// For an input: its length in the bytes after the JSON.
    binary_data_size: Option<usize>,
    /// For an output: give it as bytes after the JSON.
    binary_data: Option<bool>,
}

/// A request whose tensors are found, but not yet read.
pub struct Inference<'a> {
    pub id: Option<String>,
    pub prior: Option<f64>,
    inputs: Vec<Tensor<'a>>,
    /// Each output's place among the model's, and whether it is wanted in binary.
    pub outputs: Vec<(usize, bool)>,
}

pub struct Tensor<'a> {
    name: &'static str,
    shape: Vec<usize>,
    datatype: String,
    data: Data<'a>,
}

#[derive(Clone, Copy)]
enum Data<'a> {
    Json(&'a RawValue),
    Binary(&'a [u8]),
}

pub fn invalid(detail: impl Into<String>) -> Error {
    Error::malformed("invalid_tensor", detail)
}

/// The place of `name` among the model's tensors.
fn position(name: &str, tensors: &[TensorMetadata]) -> Result<usize> {
    tensors.iter().position(|tensor| tensor.name == name).ok_or_else(|| {
        let names: Vec<_> = tensors.iter().map(|tensor| tensor.name).collect();
        invalid(format!("{} is not one of this model's {}", quoted(name), names.join(", ")))
    })
}

impl<'a> Inference<'a> {
    pub fn parse(content: &'a [u8], json_length: &str, model: &Model) -> Result<Self> {
        let length = if json_length.is_empty() { Ok(content.len()) } else { json_length.parse() };
        let (text, mut binary) = (length.ok().and_then(|length| content.split_at_checked(length)))
            .ok_or_else(|| {
                invalid("Inference-Header-Content-Length is no length within the body")
            })?;
        let request: InferenceRequest = json::parse(text)?;
        let RequestParameters { prior, binary_data_output } =
            request.parameters.unwrap_or_default();

        let (known, mut inputs) = (TensorMetadata::inputs(model), Vec::<Tensor>::new());
        json::each_element(request.inputs, "inputs", |input: RequestInput| {
            let name = known[position(&input.name, &known)?].name;
            if inputs.iter().any(|other| other.name == name) {
                return Err(invalid(format!("the input {name} is given twice")));
            }
            inputs.push(Tensor::new(name, input, &mut binary)?);
            Ok(())
        })?;
        if !binary.is_empty() {
            return Err(invalid(format!("the last {} bytes belong to no input", binary.len())));
        }
        let outputs = wanted_outputs(request.outputs, binary_data_output == Some(true), model)?;
        Ok(Self { id: request.id, prior: prior.map(|prior| prior.0), inputs, outputs })
    }

    pub fn input(&self, name: &str) -> Result<&Tensor<'a>> {
        let tensor = self.inputs.iter().find(|tensor| tensor.name == name);
        tensor.ok_or_else(|| invalid(format!("the input {name} is missing")))
    }
}

fn wanted_outputs(
    list: Option<&RawValue>,
    in_binary: bool,
    model: &Model,
) -> Result<Vec<(usize, bool)>> {
    let (known, mut outputs) = (TensorMetadata::outputs(model, 0), Vec::new());
    if let Some(list) = list {
        json::each_element(list, "outputs", |RequestOutput { name, parameters }| {
            let place = position(&name, &known)?;
            if outputs.iter().any(|&(other, _)| other == place) {
                return Err(invalid(format!("the output {name} is asked for twice")));
            }
            outputs.push((place, parameters.and_then(|all| all.binary_data).unwrap_or(in_binary)));
            Ok(())
        })?;
    }
    if outputs.is_empty() {
        outputs.extend((0..known.len()).map(|place| (place, in_binary)));
    }
    Ok(outputs)
}

impl<'a> Tensor<'a> {
    /// Takes its bytes, if it has any, from the front of `binary`.
    fn new(name: &'static str, input: RequestInput<'a>, binary: &mut &'a [u8]) -> Result<Self> {
        let mut shape = Vec::new();
        json::each_element(input.shape, "shape", |length| {
            shape.push(length);
            (shape.len() <= 2)
                .then_some(())
                .ok_or_else(|| invalid(format!("{name} has over two dimensions")))
        })?;
        let data = match (input.data, input.parameters.and_then(|all| all.binary_data_size)) {
            (Some(data), None) => Some(Data::Json(data)),
            (None, Some(size)) => binary.split_off(..size).map(Data::Binary),
            _ => None,
        };
        let data = data.ok_or_else(|| {
            invalid(format!("{name} needs either data, or a binary_data_size that the body has"))
        })?;
        Ok(Self { name, shape, datatype: input.datatype, data })
    }

    /// One text for each pair.
    pub fn strings(&self, limits: &Limits) -> Result<Vec<Cow<'a, str>>> {
        let (&[count] | &[count, 1], "BYTES") = (&self.shape[..], &*self.datatype) else {
            return Err(self.wrong_form("BYTES of shape [pairs]"));
        };
        limits.check_pairs(count)?;
        let mut strings = Vec::new();
        match self.data {
            Data::Json(data) => self.each(data, count, |text: Text| strings.push(text.0))?,
            Data::Binary(mut bytes) => {
                while !bytes.is_empty() {
                    let text = bytes.split_first_chunk().and_then(|(length, rest)| {
                        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
                    });
                    let (text, rest) =
                        text.filter(|_| strings.len() < count).ok_or_else(|| self.wrong_size())?;
                    strings.push(String::from_utf8_lossy(text));
                    bytes = rest;
                }
            }
        }
        if strings.len() == count { Ok(strings) } else { Err(self.wrong_size()) }
    }

    /// One row of `genes` values for each sample.
    pub fn numbers(&self, genes: usize, limits: &Limits) -> Result<Vec<f64>> {
        let wrong_form =
            || self.wrong_form(&format!("FP64, FP32, INT64 or INT32 of shape [samples, {genes}]"));
        let samples = match self.shape[..] {
            [samples, columns] if columns == genes => samples,
            [columns] if columns == genes => 1,
            _ => return Err(wrong_form()),
        };
        limits.check_samples(samples)?;
        let count = samples.saturating_mul(genes);
        let mut values = Vec::new();
        match (self.data, &*self.datatype) {
            (Data::Json(data), "FP64" | "FP32" | "INT64" | "INT32") => {
                values.reserve_exact(count.min(data.get().len() / "0,".len()));
                self.each(data, count, |value: Option<f64>| {
                    values.push(value.unwrap_or(f64::NAN))
                })?;
            }
            (Data::Binary(bytes), "FP64") => {
                values = self.decode(bytes, count, f64::from_le_bytes)?
            }
            (Data::Binary(bytes), "FP32") => {
                values = self.decode(bytes, count, |bytes| f32::from_le_bytes(bytes).into())?
            }
            (Data::Binary(bytes), "INT64") => {
                values = self.decode(bytes, count, |bytes| i64::from_le_bytes(bytes) as f64)?
            }
            (Data::Binary(bytes), "INT32") => {
                values = self.decode(bytes, count, |bytes| i32::from_le_bytes(bytes).into())?
            }
            _ => return Err(wrong_form()),
        }
        if values.len() == count { Ok(values) } else { Err(self.wrong_size()) }
    }

    fn decode<const SIZE: usize>(
        &self,
        bytes: &[u8],
        count: usize,
        decode: impl Fn([u8; SIZE]) -> f64,
    ) -> Result<Vec<f64>> {
        match bytes.as_chunks() {
            (values, []) if values.len() == count => {
                Ok(values.iter().copied().map(decode).collect())
            }
            _ => Err(self.wrong_size()),
        }
    }

    /// Visits at most `count` elements, whether they are flat or in rows.
    fn each<T: Deserialize<'a>>(
        &self,
        data: &'a RawValue,
        count: usize,
        mut visit: impl FnMut(T),
    ) -> Result<()> {
        let mut left = count;
        let mut take = |element| {
            left = left.checked_sub(1).ok_or_else(|| self.wrong_size())?;
            visit(element);
            Ok(())
        };
        let first = data.get().strip_prefix('[').unwrap_or_default().trim_start();
        if !first.starts_with('[') {
            return json::each_element(data, self.name, take);
        }
        let columns = self.shape.get(1).copied().unwrap_or(1);
        json::each_element(data, self.name, |row| {
            let mut length = 0;
            json::each_element(row, self.name, |element| {
                length += 1;
                take(element)
            })?;
            if length == columns { Ok(()) } else { Err(self.wrong_size()) }
        })
    }

    fn wrong_form(&self, wanted: &str) -> Error {
        let Self { name, shape, datatype, .. } = self;
        invalid(format!("{name} is {} of shape {shape:?}, but must be {wanted}", quoted(datatype)))
    }

    fn wrong_size(&self) -> Error {
        invalid(format!("the data of {} does not match its shape {:?}", self.name, self.shape))
    }
}
