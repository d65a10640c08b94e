//! The shape of a network, from the `config.json` that transformers writes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::attention::HEAD_WIDTH_STEP;
use super::layers::NORM_EPSILON;
use super::{EsmVariant, invalid};
use crate::error::Result;

/// The only settings in which the sizes of ESM-2 differ.
#[derive(Debug, Deserialize)]
pub struct Config {
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "intermediate_size")]
    pub inner_width: usize,
}

impl Config {
    /// Refuses every other architecture, since ESM-1's tensors have the same names.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let unreadable = |cause| invalid(format!("it is no ESM-2 configuration: {cause}"));
        let settings: Value = serde_json::from_slice(bytes).map_err(unreadable)?;
        for (key, required) in [
            ("model_type", json!("esm")),
            ("position_embedding_type", json!("rotary")),
            ("token_dropout", json!(true)),
            ("emb_layer_norm_before", json!(false)),
            ("layer_norm_eps", json!(NORM_EPSILON)),
        ] {
            let found = &settings[key];
            if *found != required {
                return Err(invalid(format!("{key} is {found}, but ESM-2 has {required}")));
            }
        }
        let config = Self::deserialize(settings).map_err(unreadable)?;
        let Self { layers, width, heads, inner_width } = config;
        if [layers, width, heads, inner_width].contains(&0) {
            return Err(invalid("a size or a count is 0"));
        }
        if !width.is_multiple_of(heads.saturating_mul(HEAD_WIDTH_STEP)) {
            return Err(invalid(format!(
                "hidden_size {width} does not give each of {heads} heads a multiple of \
                 {HEAD_WIDTH_STEP} features"
            )));
        }
        Ok(config)
    }

    pub fn head_width(&self) -> usize {
        self.width / self.heads
    }

    pub fn encoder_name(&self) -> String {
        let shape = (self.layers, self.width);
        match EsmVariant::ALL.into_iter().find(|variant| variant.shape() == shape) {
            Some(variant) => variant.name().to_owned(),
            None => format!("esm2-{}x{}", self.layers, self.width),
        }
    }
}
