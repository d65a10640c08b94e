//! Cross-validation and tests on held-out data, as operations.
