//! The ESM-2 protein language model.
