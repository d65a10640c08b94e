//! Tumour classification from expression profiles.
