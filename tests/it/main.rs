//! Tests of the product from the outside. They are one binary, so that it is linked once.

mod esm;
mod evaluation;
mod expression;
mod formats;
mod interaction;
mod released_models;
mod server;
mod support;
