//! The HTTP service: requests into service calls, and answers into responses.
