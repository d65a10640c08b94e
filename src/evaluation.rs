//! Protocols, baselines and reports.
