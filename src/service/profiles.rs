//! Training on expression profiles, and classifying them.
