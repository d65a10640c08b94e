//! Users' files into typed values, with errors that carry positions.
