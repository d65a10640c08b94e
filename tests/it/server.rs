//! Tests of the HTTP service, each against a server process of its own.

mod access;
mod examples;
pub mod harness;
mod inference;
mod limits;
mod load;
mod operations;
mod routes;
mod specification;
