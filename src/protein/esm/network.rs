//! The transformer itself: one window of residues in, the sum of its residue vectors out.
//!
//! Each layer passes over the window's tiles twice: once for every token's key and value, and once
//! for the rest. A tile takes about a millisecond, and the job gets a checkpoint before each.

use super::attention::{Context, Rotary};
use super::config::Config;
use super::layers::{Linear, Norm, gelu};
use super::tile::{Columns, TILE, tile_lengths};
use super::weights::Weights;
use crate::error::Result;
use crate::job::Job;

const VOCABULARY: usize = 33;
const START_TOKEN: usize = 0;
const END_TOKEN: usize = 2;
const UNKNOWN_TOKEN: usize = 3;
/// The letters of the tokens that follow the unknown one. J has no token.
const LETTERS: &[u8] = b"LAGVSERTIDPKQNFYMHWCXBUZO";
/// Training blanked 12% of the tokens, so an input with none blanked is scaled to match.
const TOKEN_SCALE: f32 = 1.0 - 0.15 * 0.8;

pub struct Network {
    config: Config,
    token_vectors: Vec<f32>,
    rotary: Rotary,
    layers: Vec<Layer>,
    final_norm: Norm,
}

struct Layer {
    attention_norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    feed_forward_norm: Norm,
    expand: Linear,
    contract: Linear,
}

/// A window on its way through the layers.
struct Window {
    tokens: usize,
    /// Every token's vector, which each layer adds to.
    state: Columns,
    context: Context,
    // These hold one tile.
    normed: Columns,
    queries: Columns,
    inner: Columns,
}

impl Network {
    pub fn load(config: Config, weights: &Weights) -> Result<Self> {
        let width = config.width;
        let layers = (0..config.layers).map(|index| Layer::load(&config, weights, index));
        Ok(Self {
            token_vectors: weights
                .tensor("embeddings.word_embeddings.weight", &[VOCABULARY, width])?,
            rotary: Rotary::load(weights, config.head_width())?,
            layers: layers.collect::<Result<_>>()?,
            final_norm: Norm::load(weights, "encoder.emb_layer_norm_after", width)?,
            config,
        })
    }

    pub fn width(&self) -> usize {
        self.config.width
    }

    /// The sum of the last layer's residue vectors, and then that of an early layer's.
    pub fn sum_residue_vectors(&self, residues: &[u8], job: &Job) -> Result<Vec<f32>> {
        let mut window = self.read(residues);
        let mut early = Vec::new();
        for (layer, depth) in self.layers.iter().zip(1..) {
            self.fill_context(layer, &mut window, job)?;
            self.update_state(layer, &mut window, job)?;
            if depth == self.layers.len().div_ceil(3) {
                early = self.sum_state(&mut window);
            }
        }
        Ok([self.sum_state(&mut window), early].concat())
    }

    /// The sum of the normalised vectors, without those of the start and end tokens.
    fn sum_state(&self, window: &mut Window) -> Vec<f32> {
        let mut sums = vec![0.0; self.width()];
        for (tile, state) in window.state.chunks_exact(self.width()).enumerate() {
            self.final_norm.apply(state, &mut window.normed);
            let lanes = usize::from(tile == 0)..TILE.min(window.tokens - 1 - tile * TILE);
            for (sum, column) in sums.iter_mut().zip(window.normed.iter()) {
                *sum += column[lanes.clone()].iter().sum::<f32>();
            }
        }
        sums
    }

    fn read(&self, residues: &[u8]) -> Window {
        let (width, tokens) = (self.width(), residues.len() + 2);
        let mut state = Columns::zeroed(tokens.div_ceil(TILE) * width);
        let residue_tokens = residues.iter().map(|residue| {
            let rank = LETTERS.iter().position(|letter| letter == residue);
            UNKNOWN_TOKEN + rank.map_or(0, |rank| rank + 1)
        });
        let all_tokens = [START_TOKEN].into_iter().chain(residue_tokens).chain([END_TOKEN]);
        for (position, token) in all_tokens.enumerate() {
            let vector = &self.token_vectors[token * width..][..width];
            for (column, value) in state[position / TILE * width..].iter_mut().zip(vector) {
                column[position % TILE] = TOKEN_SCALE * value;
            }
        }
        Window {
            tokens,
            state,
            context: Context::new(tokens, width, self.config.head_width()),
            normed: Columns::zeroed(width),
            queries: Columns::zeroed(width),
            inner: Columns::zeroed(self.config.inner_width),
        }
    }

    fn fill_context(&self, layer: &Layer, window: &mut Window, job: &Job) -> Result<()> {
        let Window { tokens, state, context, normed, .. } = window;
        for (tile, count) in tile_lengths(*tokens).enumerate() {
            job.checkpoint()?;
            let columns = tile * self.width()..(tile + 1) * self.width();
            layer.attention_norm.apply(&state[columns.clone()], normed);
            layer.value.apply(normed, &mut context.values[columns.clone()], count);
            let keys = &mut context.keys[columns];
            layer.key.apply(normed, keys, count);
            self.rotary.apply(keys, tile, 1.0);
        }
        Ok(())
    }

    fn update_state(&self, layer: &Layer, window: &mut Window, job: &Job) -> Result<()> {
        let Window { tokens, state, context, normed, queries, inner } = window;
        let query_scale = 1.0 / (self.config.head_width() as f32).sqrt();
        let tiles = state.chunks_exact_mut(self.width()).zip(tile_lengths(*tokens));
        for (tile, (state, count)) in tiles.enumerate() {
            job.checkpoint()?;
            layer.attention_norm.apply(state, normed);
            layer.query.apply(normed, queries, count);
            self.rotary.apply(queries, tile, query_scale);
            context.attend(queries, count);
            layer.attention_output.add_to(queries, state, count);

            layer.feed_forward_norm.apply(state, normed);
            layer.expand.apply(normed, inner, count);
            gelu(inner);
            layer.contract.add_to(inner, state, count);
        }
        Ok(())
    }
}

impl Layer {
    fn load(config: &Config, weights: &Weights, index: usize) -> Result<Self> {
        let &Config { width, inner_width, .. } = config;
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let square = |part| Linear::load(weights, &name(part), width, width);
        Ok(Self {
            attention_norm: Norm::load(weights, &name("attention.LayerNorm"), width)?,
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            attention_output: square("attention.output.dense")?,
            feed_forward_norm: Norm::load(weights, &name("LayerNorm"), width)?,
            expand: Linear::load(weights, &name("intermediate.dense"), width, inner_width)?,
            contract: Linear::load(weights, &name("output.dense"), inner_width, width)?,
        })
    }
}
